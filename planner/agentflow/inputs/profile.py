"""Facts of tables: column types, levels, and whether the table is a matrix."""

import re
from pathlib import Path

from agentflow.model.facts import Column, FileFacts, TableFacts
from agentflow.model.types import DataType
from agentflow.runtime import cells
from agentflow.runtime.counts import why_not_counts
from agentflow.runtime.errors import DataError
from agentflow.runtime.matrices import as_matrix
from agentflow.runtime.names import is_subject_column
from agentflow.runtime.tables import Table, read_table

FIRST_BYTES = 128_000
SAMPLED_BYTES = 1_000_000
MAX_LEVELS = 20
MAX_LEVEL_LENGTH = 60
_PERSONAL = re.compile(
    r"\b(id|(sur|first|last|full|fore|family|given|patient)?name|initials"
    r"|e ?mail|phone|address|postcode|zip|dob|date)\b|birth(date|day)"
)
_IMPERSONAL = re.compile(r"(drug|treatment|group|condition|arm|tissue|strain|cell|site|batch)\b")


def sample_table(path: Path) -> Table:
    """As much of a table as planning reads."""
    table = read_table(path, FIRST_BYTES)
    # Reading on is of use only to find more levels, and an expression matrix has none.
    if not table.complete and any(len(set(table.text(name))) <= MAX_LEVELS for name in table.header):
        table = read_table(path, SAMPLED_BYTES)
    return table


def table_facts(path: Path, file_format: str) -> FileFacts:
    table = sample_table(path)
    if not table.rows:
        raise DataError(f"{path} has a header and no rows.")
    matrix = as_matrix(table)
    values = "none" if matrix is None else "normalised" if (reason := why_not_counts(matrix)) else "counts"
    details: dict[str, str | int | bool] = {"not_counts": reason} if values == "normalised" else {}
    return FileFacts(
        DataType(kind="table", format=file_format, facts={"matrix": values}), details, profile(table)
    )


def profile(table: Table) -> TableFacts:
    columns = tuple(_column(table, name) for name in table.header)
    return TableFacts(columns, len(table.rows), table.complete)


def _column(table: Table, name: str) -> Column:
    text = table.text(name)
    distinct = set(text)
    try:
        column_type, fault = table.type_of(name), ""
    except DataError as error:
        column_type, fault = "number", str(error)
    level_of = cells.levels_of(distinct)
    levels = {level for level in level_of.values() if level is not None}
    missing = sum(text.count(cell) for cell, level in level_of.items() if level is None)
    repeats = len(levels) < len(text) - missing
    if is_subject_column(name) or name == "row_name":
        personal = len(levels) > 2 or not repeats
    else:
        personal = _is_personal(name) or (
            repeats and 2 < len(levels) <= MAX_LEVELS and _follows_subject(table, name)
        )
    if column_type == "text":
        few = len(levels) <= MAX_LEVELS and all(len(level) <= MAX_LEVEL_LENGTH for level in levels)
    else:
        few = len(levels) <= 8 and 2 * len(levels) <= len(text) and not fault
    if few and repeats and not personal:
        return Column(name, column_type, len(levels), missing, tuple(cells.sort_levels(levels)))
    if column_type == "text" or personal:
        identifiers = tuple(dict.fromkeys(text))
        return Column(
            name, column_type, len(levels), missing, shape=mask(text[0]), identifiers=identifiers, fault=fault
        )
    return Column(name, column_type, len(levels), missing, fault=fault)


def _is_personal(name: str) -> bool:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", name).lower()
    return bool(_PERSONAL.search(words)) and not _IMPERSONAL.match(words)


def _follows_subject(table: Table, name: str) -> bool:
    """A column with one value for each subject identifies them, whatever it is called."""
    size = len(set(table.text(name)))
    subjects = (table.text(column) for column in table.header if is_subject_column(column))
    return any(len(set(ids)) == size == len(set(zip(ids, table.text(name), strict=True))) for ids in subjects)


def mask(identifier: str) -> str:
    """The shape of an identifier: AAA-999 for abc-123."""
    return re.sub(r"\d", "9", re.sub(r"[^\W\d_]", "A", identifier))[:30]
