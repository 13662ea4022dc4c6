"""Put measurements and the sheet that describes their samples into one table."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from .errors import DataError, some
from .gene_names import refuse_dates, rewritten_rows
from .matrices import require_matrix
from .names import match_names, require_match
from .tables import Table


def check(tables: Mapping[str, Table], params: Mapping[str, Any]) -> None:
    table, sheet = tables.get("table"), tables.get("groups")
    if table and sheet and sheet.complete and (table.complete or _names_columns(sheet, table)):
        join_sheet(table, sheet)


def _names_columns(sheet: Table, table: Table) -> bool:
    """If so, even the start of the table shows all its samples."""
    known = {cell for row in sheet.rows for cell in row}
    return len(known & set(table.header[1:])) > len(table.header) / 2


def join_sheet(table: Table, sheet: Table) -> tuple[Table, list[str], list[str]]:
    """A table with one row a sample, the names of its measurements, and notes on how names were read.

    The samples may be the table's rows, named in its first column, or its columns.
    """
    known = {cell for row in sheet.rows for cell in row}
    names = list(table.text(table.header[0]))
    in_rows = len(known & set(names)) > len(known & set(table.header[1:]))
    if in_rows or (len(set(names)) == len(names) > 2 and match_names(names, sheet)):
        features, rows, notes = table.header[1:], [row[1:] for row in table.rows], []
        if dates := rewritten_rows(features):
            raise refuse_dates((features[position] for position in dates), table.name)
    else:
        matrix = require_matrix(table)
        names, features, notes = list(matrix.values), matrix.features, matrix.notes
        rows = [list(map(repr, values)) for values in matrix.values.values()]
    if twice := [name for name, count in [*Counter(features).items(), *Counter(names).items()] if count > 1]:
        raise DataError(f"{table.name} lists {some(twice)} more than once.")
    match = require_match(names, table.name, sheet)
    if len(set(map(tuple, sheet.rows))) > len(names):
        raise DataError(f"{sheet.name} lists a sample twice, with different values.")
    described = [position for position, column in enumerate(sheet.header) if column not in features]
    joined = [
        [sheet.rows[match.row_of[name]][i] for i in described] + row
        for name, row in zip(names, rows, strict=True)
    ]
    header = [sheet.header[position] for position in described] + features
    lines = (
        table.lines
        if len(features) == len(table.header) - 1 and len(names) == len(table.rows)
        else list(range(1, len(names) + 1))
    )
    return Table(table.name, header, joined, lines), features, [*notes, *filter(None, [match.note])]
