"""Hold what a custom script wrote to its contract, and to its test's known answer."""

import csv
import math
from decimal import Decimal
from pathlib import Path
from typing import Any

from .errors import ScriptFault, some

Cell = str | int | float | None
Row = dict[str, Cell]
MISSING = ("", "NA", "NaN", "nan")
# A known answer is worked out without a computer, to three or four digits.
TOLERANCE = 0.003


def own_file(path: Path) -> Path:
    """A link could lead whoever reads it to a file that the script itself may not see."""
    if path.is_symlink() or not path.is_file():
        raise ScriptFault(f"The script wrote no file {path.name}.")
    return path


def check_figure(path: Path) -> None:
    with own_file(path).open("rb") as file:
        if file.read(8) != b"\x89PNG\r\n\x1a\n":
            raise ScriptFault(f"{path.name} is no PNG image.")


def _typed(text: str, kind: str) -> Cell:
    if text in MISSING:
        return None
    if kind == "text":
        return text
    if kind == "integer" and not float(text).is_integer():
        raise ValueError(f"{text!r} is no whole number")
    return int(Decimal(text)) if kind == "integer" else float(text)


def read_output(path: Path, spec: dict[str, Any], input_rows: dict[str, int]) -> list[Row]:
    columns = spec["columns"]
    try:
        with own_file(path).open(encoding="utf-8", newline="") as file:
            header, *lines = [*csv.reader(file, delimiter="\t")] or [[]]
        if sorted(header) != sorted(columns):
            raise ScriptFault(f"{path.name} must have just the columns {', '.join(columns)}.")
        cells = (dict(zip(header, line, strict=True)) for line in lines)
        rows = [{name: _typed(row[name], kind) for name, kind in columns.items()} for row in cells]
    except (ValueError, csv.Error) as error:
        raise ScriptFault(f"{path.name} does not have its declared form: {error}.") from error
    if not rows and not spec["may_be_empty"]:
        raise ScriptFault(f"{path.name} has no rows.")
    if (source := spec["rows_of"]) and len(rows) != input_rows.get(source, len(rows)):
        raise ScriptFault(f"{path.name} has {len(rows)} rows, but {source} has {input_rows[source]}.")
    numbers = [row[name] for row in rows for name, kind in columns.items() if kind == "number"]
    if numbers and all(number is None for number in numbers):
        raise ScriptFault(f"All numbers in {path.name} are missing.")
    for check in spec["checks"]:
        if fault := _column_fault([row[check["column"]] for row in rows], check):
            raise ScriptFault(f"The column {check['column']} of {path.name} {fault}.")
    return rows


def _column_fault(values: list[Any], check: dict[str, Any]) -> str:
    present = [value for value in values if value is not None]
    if check["complete"] and len(present) < len(values):
        return f"has {len(values) - len(present)} missing values"
    if check["unique"] and len(set(present)) < len(present):
        return "has a value twice"
    if check["min"] is not None and any(value < check["min"] for value in present):
        return f"goes below {check['min']:g}"
    if check["max"] is not None and any(value > check["max"] for value in present):
        return f"goes above {check['max']:g}"
    return ""


def _agrees(found: Cell, expected: str) -> bool:
    if found is None or isinstance(found, str) or expected in MISSING:
        return expected in MISSING if found is None else found == expected
    try:
        tolerance = 0 if isinstance(found, int) else TOLERANCE
        return math.isclose(found, float(expected), rel_tol=tolerance, abs_tol=0 if float(expected) else 1e-7)
    except ValueError:
        return False


def compare(name: str, rows: list[Row], expected: list[dict[str, str]]) -> None:
    """The order of rows does not count."""
    if len(rows) != len(expected):
        raise ScriptFault(
            f"The test expects {len(expected)} rows in {name}, and the script gave {len(rows)}."
        )
    left = list(rows)
    for wanted in sorted(expected, key=len, reverse=True):
        differing = [[key for key in wanted if not _agrees(row[key], wanted[key])] for row in left]
        nearest = min(range(len(left)), key=lambda position: len(differing[position]))
        if keys := differing[nearest]:
            found = some((f"{key} = {left[nearest][key]}" for key in keys), 10)
            raise ScriptFault(
                f"The test expects the row {wanted} in {name}; the script's nearest has {found}."
            )
        del left[nearest]
