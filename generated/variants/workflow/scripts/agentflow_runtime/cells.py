"""What the cells of a column mean: missing values, numbers and levels."""

import math
import re
from collections.abc import Collection, Iterable, Sequence

from .errors import DataError, Misfit

_MISSING = frozenset({"", ".", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "\\n", "missing", "?"})
# Among numbers these mean missing too; among words they can be real levels. ND and none may mean zero.
_MISSING_NUMBER = _MISSING | {"-", "--", "–", "—", "unknown", "#div/0!", "#value!"}
_PLAIN = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", re.ASCII)
_POINT = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", re.ASCII)
_COMMA = re.compile(r"[+-]?(\d+|[1-9]\d{0,2}(\.\d{3})+)(,\d+)?([eE][+-]?\d+)?", re.ASCII)
_SPACED_THOUSANDS = re.compile(r"(?<=\d)[ \u00a0\u202f'’](?=\d{3}(?!\d))")
_PADDED = re.compile(r"0\d+(\.\d+)?")
_CODE_COLUMN = re.compile(
    r"icd[ _.-]?(\d+|o).*|(icd|dx|diag|diagnosis)[ _.]?\d*|well|plate|.*code|(.*[ _.])?id", re.IGNORECASE
)
# A number would lose this spelling. 1.0 is left out, as programs write whole numbers so.
_SPELLED = re.compile(r"\d+([Ee]\d+|\.\d+0)")
_WHOLE = re.compile(r"-?\d+[.,]0{1,2}", re.ASCII)


def is_missing(cell: str) -> bool:
    return cell.lower() in _MISSING


def is_number(cell: str) -> bool:
    text = cell if cell.isascii() and " " not in cell else _plain_signs(cell)
    return bool(_PLAIN.fullmatch(text) or _COMMA.fullmatch(text) or _POINT.fullmatch(text))


def _plain_signs(cell: str) -> str:
    return _SPACED_THOUSANDS.sub("", cell).replace("−", "-")


def levels_of(distinct: set[str]) -> dict[str, str | None]:
    """Each of a column's cells as a category, or None if it is missing. 1.0 and 1 are the same one."""
    missing = _MISSING_NUMBER if mostly_numbers(distinct) else _MISSING

    def level(cell: str) -> str | None:
        return (
            None if cell.lower() in missing else re.split("[.,]", cell)[0] if _WHOLE.fullmatch(cell) else cell
        )

    return {cell: cell if cell.isdecimal() else level(cell) for cell in distinct}


def sort_levels(levels: Iterable[str]) -> list[str]:
    return sorted(
        set(levels), key=lambda x: (float(x), x, x) if _PLAIN.fullmatch(x) else (math.inf, x.lower(), x)
    )


def mostly_numbers(cells: Collection[str]) -> bool:
    if cells and all(map(str.isdecimal, cells)):
        return True
    present = {cell for cell in cells if cell.lower() not in _MISSING_NUMBER}
    numeric = sum(map(is_number, present))
    # A few codes among words, as in stages 1, 2, 3a and 3b, are categories.
    least = 2 if any("." in cell or len(cell) > 2 for cell in present if is_number(cell)) else 5
    return bool(present) and (numeric == len(present) or numeric > max(least, 0.7 * len(present)))


def read_numbers(cells: Iterable[str], mark: str | None = None) -> dict[str, float]:
    """Map each distinct cell to its number, or NaN. `mark` is the file's decimal mark, if known.

    Raises Misfit for a cell that is no number, and DataError for 1,234 when nothing tells its comma's meaning.
    """
    distinct = set(cells)
    if all(map(str.isdecimal, distinct)):
        return {cell: float(cell) for cell in distinct}
    numbers = {cell: math.nan for cell in distinct if cell.lower() in _MISSING_NUMBER}
    texts = {cell: _plain_signs(cell) for cell in distinct - numbers.keys()}
    as_point = _convert(texts, ".")
    # Among whole numbers such as 455, a point before exactly three digits may mark thousands.
    whole = any(text.isdecimal() and len(text) in (2, 3) for text in texts.values())
    in_doubt = mark == "," or whole or any("," in text for text in texts.values())
    as_comma = _convert(texts, ",") if in_doubt else None
    if as_point is not None and as_comma is not None and as_point != as_comma and mark is None:
        example = min(cell for cell in texts if as_point[cell] != as_comma[cell])
        raise DataError(
            f"{example!r} can mean {as_point[example]:g} or {as_comma[example]:g}. "
            "Save the numbers with a decimal point and no thousands separator."
        )
    readings = (as_comma, as_point) if mark == "," else (as_point, as_comma)
    if (chosen := next((reading for reading in readings if reading is not None), None)) is not None:
        return numbers | chosen
    if odd := sorted(cell for cell, text in texts.items() if not is_number(text)):
        raise Misfit(f"{odd[0]!r} is not a number. Correct it, or leave the cell empty.")
    raise DataError("it mixes decimal points and decimal commas. Use one of them.")


def _convert(texts: dict[str, str], mark: str) -> dict[str, float] | None:
    if mark == ".":
        if all(_PLAIN.fullmatch(text) or _POINT.fullmatch(text) for text in texts.values()):
            return {cell: float(text.replace(",", "")) for cell, text in texts.items()}
    elif all(_COMMA.fullmatch(text) for text in texts.values()):
        return {cell: float(text.replace(".", "").replace(",", ".")) for cell, text in texts.items()}
    return None


def decimal_mark(rows: Sequence[Sequence[str]]) -> str | None:
    """The decimal mark, if the cells that can be read one way only all agree."""
    marks = set()
    for cell in {cell for row in rows for cell in row if "," in cell or "." in cell}:
        point, comma = bool(_PLAIN.fullmatch(cell) or _POINT.fullmatch(cell)), bool(_COMMA.fullmatch(cell))
        if point != comma:
            marks.add("." if point else ",")
    return marks.pop() if len(marks) == 1 else None


def could_be_codes(levels: Sequence[str], rows: int) -> bool:
    """A few small whole numbers that repeat, like stages or batches: a model must be told what they are."""
    small = all(level.isdecimal() and int(level) < 100 for level in levels)
    return small and 2 < len(levels) <= 8 and len(levels) < rows


def _is_code(cell: str) -> bool:
    """007, 038.9, or more digits than a float has, is an identifier: it would be changed as a number."""
    return (cell.isdecimal() and len(cell) > 15) or (cell[:1] == "0" and bool(_PADDED.fullmatch(cell)))


def holds_codes(column: str, distinct: Collection[str]) -> bool:
    """Only its column's name tells the diagnosis 250.10, or the well 1E3, from an amount."""
    is_named = _CODE_COLUMN.fullmatch(column)
    return any(map(_is_code, distinct)) or bool(is_named and any(map(_SPELLED.fullmatch, distinct)))
