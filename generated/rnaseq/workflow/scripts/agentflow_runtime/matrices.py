"""Tables with features in rows and samples in columns."""

import math
import re
from dataclasses import dataclass

from . import cells
from .errors import DataError
from .tables import Table

_SYMBOL = re.compile(r"(external_|hgnc_|mgi_)?(gene[ _.]?)?(symbol|name)|gene", re.IGNORECASE)
# featureCounts and others put these numbers beside the counts.
_POSITION = re.compile(
    r"chr(om)?|start|end|strand|(gene[ _.]?)?length|width|entrez[ _.]?(gene)?[ _.]?(id)?", re.I
)
# HTSeq and STAR list the reads that they could not count among the genes.
_UNCOUNTED = re.compile(r"__[a-z_Q]+|N_(unmapped|multimapping|noFeature|ambiguous)")


@dataclass(frozen=True)
class Matrix:
    features: list[str]
    symbols: list[str] | None
    values: dict[str, list[float]]


def require_matrix(table: Table) -> Matrix:
    """The first column names the features; text columns may follow it, and then only samples."""
    first, *rest = table.header
    described: list[str] = []
    while rest and (_POSITION.fullmatch(rest[0]) or not cells.mostly_numbers(table.text(rest[0]))):
        described.append(rest.pop(0))
    while rest and (_SYMBOL.fullmatch(rest[-1]) or _POSITION.fullmatch(rest[-1])):
        described.append(rest.pop())
    if len(rest) < 2:
        raise DataError(
            f"{table.name} is no matrix: it needs a column of names, then a column for each sample."
        )
    kept = [row for row, feature in enumerate(table.text(first)) if not _UNCOUNTED.fullmatch(feature)]
    symbols = next((table.text(column) for column in described if _SYMBOL.fullmatch(column)), None)
    features = table.text(first)
    values = {sample: table.numbers(sample) for sample in rest}
    if len(kept) < len(features):
        values = {sample: [column[row] for row in kept] for sample, column in values.items()}
    return Matrix([features[row] for row in kept], symbols and [symbols[row] for row in kept], values)  # type: ignore[arg-type]


def as_matrix(table: Table) -> Matrix | None:
    names = table.text(table.header[0])
    if len(set(names)) < 0.9 * len(names) or any(
        "." in name and cells.is_number(name) for name in names[:50]
    ):
        return None
    try:
        return require_matrix(table)
    except DataError:
        return None


def why_not_counts(matrix: Matrix) -> str:
    """What shows that these are not raw counts, or nothing."""
    values = set().union(*matrix.values.values())
    if any(map(math.isnan, values)):
        return "some values are missing"
    if min(values, default=0) < 0:
        return "some values are negative"
    totals = [sum(column) for column in matrix.values.values()]
    if len(matrix.features) > 50 and all(abs(total - 1e6) < 3e3 for total in totals):
        return "every sample adds up to one million, as in TPM or CPM"
    return "" if all(value.is_integer() for value in values) else FRACTIONS


FRACTIONS = "some values are fractions"
