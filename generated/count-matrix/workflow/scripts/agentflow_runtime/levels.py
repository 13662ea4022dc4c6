"""Columns whose cells name groups."""

from collections.abc import Iterable, Mapping

from . import cells
from .errors import Misfit, some
from .tables import Table


def require_level(value: object, column: str, present: Iterable[str]) -> str:
    levels = cells.sort_levels(present)
    if str(value) not in levels:
        raise Misfit(
            f"The column {column!r} has no usable row with {str(value)!r}. It has {some(map(repr, levels), 12)}."
        )
    return str(value)


def read_levels(table: Table, column: str) -> list[str | None]:
    """Male and male are most likely one group, which would silently be split in two."""
    levels = table.levels(column)
    seen: dict[str, str] = {}
    for level in cells.sort_levels(filter(None, levels)):
        # Short codes such as Aa and AA differ on purpose.
        key = level.casefold().rstrip(".")
        if (len(level) > 2 or key in ("no", "m", "f", "y", "n")) and seen.setdefault(key, level) != level:
            raise Misfit(
                f"The column {column!r} has both {seen[key]!r} and {level!r}. Spell each group one way."
            )
    return levels


def is_category(table: Table, column: str, scales: Mapping[str, str]) -> bool:
    if column in scales:
        return scales[column] == "category"
    if not cells.mostly_numbers(table.text(column)):
        return True
    levels = [level for level in set(table.levels(column)) if level is not None]
    if cells.could_be_codes(levels, len(table.rows)):
        raise Misfit(
            f"The numbers in {column!r} can be amounts or codes. Set its scale to number or category."
        )
    return len(levels) <= 2
