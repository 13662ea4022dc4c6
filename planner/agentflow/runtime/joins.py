"""Put measurements and the sheet that describes their samples into one table."""

from collections import Counter

from .errors import DataError, some
from .matrices import require_matrix
from .names import match_names, require_match
from .tables import Table


def join_sheet(table: Table, sheet: Table) -> tuple[Table, list[str], str]:
    """A table with one row a sample, the names of its measurements, and a note on how names were matched.

    The samples may be the table's rows, named in its first column, or its columns.
    """
    known = {cell for row in sheet.rows for cell in row}
    names = list(table.text(table.header[0]))
    in_rows = len(known & set(names)) > len(known & set(table.header[1:]))
    if in_rows or (len(set(names)) == len(names) > 2 and match_names(names, sheet)):
        features, rows = table.header[1:], [row[1:] for row in table.rows]
    else:
        matrix = require_matrix(table)
        names, features = list(matrix.values), matrix.features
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
    return Table(table.name, header, joined, lines), features, match.note
