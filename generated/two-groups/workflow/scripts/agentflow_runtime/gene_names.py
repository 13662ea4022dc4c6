"""Gene names that a spreadsheet has rewritten, as it makes 1-Mar of both MARCH1 and MARC1."""

import re
from collections.abc import Iterable, Sequence

from .errors import DataError, some
from .tables import Table

_ENGLISH = "Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec"
_MONTH = (
    f"(?i:{_ENGLISH}|march|april|sept|(sept|nov|dec)ember|october|mär|märz|mrz|mrt|mars|marzo|f[eé]vr?|a[bv]r|ago"
    "|set|okt|ott|out|déc|de[sz]|dic|wrz|paź|gru|(maalis|syys|loka|joulu)(kuuta)?|фев|мар|апр|сент?|окт|ноя|дек)"
)
_REWRITTEN = re.compile(
    # R puts an X before such a name, and numbers its repeats.
    rf"X?\d\d?[-./ ]+{_MONTH}\.?([-./ ]+\d{{1,4}})?"
    # Oct-4, sep-1 and set-16 are real names.
    rf"|{_MONTH}\.?[-./ ]0\d|({_ENGLISH})[-/ ]\d\d(,? \d{{4}})?"
    r"|(\d{4}[-/]\d\d?[-/]\d\d?|\d\d?[-/]\d\d?[-/](\d\d){1,2}|\d\d?\.\d\d?\.\d{4})([ T]\d\d?:.*)?"
    r"|(\d{4}[年년] ?)?\d\d?[月월] ?\d\d?[日일]"
    # RIKEN's 2310009E13 is taken for a number.
    r"|\d[.,]\d+[Ee]\+\d\d"
)
# Dates as counts of days, from 1995 to 2050.
_SERIALS = range(34_700, 55_000)
_STABLE_ID = re.compile(
    r"(ENS[A-Z]*[GTP]|FB(gn|tr)|WBGene|[NX][MRP]_|HGNC:|MGI:|RGD:|ILMN_|AT[1-5CM]G)\d+(\.\d+)?|\d+(_[a-z])?_at"
)
NUMERIC_ID_COLUMN = re.compile(r"(entrez|ncbi)[ _.]?(gene)?[ _.]?(id)?|gene[ _.]?id", re.IGNORECASE)


def is_rewritten(name: str) -> bool:
    return bool(_REWRITTEN.fullmatch(name))


def rewritten_rows(names: Sequence[str]) -> list[int]:
    rows = [row for row, name in enumerate(names) if is_rewritten(name)]
    numbers = [row for row, name in enumerate(names) if name.isdecimal()]
    serials = [row for row in numbers if len(names[row]) == 5 and int(names[row]) in _SERIALS]
    # Numbers are ids where they are the rule, or where most cannot be dates.
    if len(numbers) < len(names) / 2 and len(serials) >= len(numbers) / 2:
        rows += serials
    # With nothing but dates, the rows are days and not genes.
    return sorted(rows) if len(rows) < len(names) else []


def holds_stable_ids(table: Table, column: str) -> bool:
    is_id = str.isdecimal if NUMERIC_ID_COLUMN.fullmatch(column) else lambda cell: False
    first = table.text(column)[:200]
    return sum(bool(_STABLE_ID.fullmatch(cell) or is_id(cell)) for cell in first) > len(first) / 2


def refuse_dates(names: Iterable[str], source: str) -> DataError:
    return DataError(
        f"A spreadsheet has turned gene names in {source} into dates or numbers: {some(map(repr, names), 30)}. "
        "One date can stand for two genes, so none is guessed. Export the table again with the names as text, "
        "or add a column of stable ids, such as Ensembl's."
    )


def intact_names(table: Table, column: str, described: Sequence[str]) -> tuple[list[str], list[str]]:
    """A column of gene names, with the row's stable id in place of each date; and notes that say so."""
    names = list(table.text(column))
    if not (rows := rewritten_rows(names)):
        return names, []
    for source in described:
        ids = table.text(source)
        has_all = all(_STABLE_ID.fullmatch(ids[row]) or ids[row].isdecimal() for row in rows)
        if source != column and has_all and holds_stable_ids(table, source):
            listed = some((f"{names[row]!r} is {ids[row]}" for row in rows), 30)
            for row in rows:
                names[row] = ids[row]
            return names, [
                f"A spreadsheet had turned {len(rows)} gene names in {table.name} into dates or numbers. "
                f"These genes go by their stable id from the column {source}: {listed}."
            ]
    raise refuse_dates((names[row] for row in rows), table.name)
