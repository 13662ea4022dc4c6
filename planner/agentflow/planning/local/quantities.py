"""Slots that take numbers."""

import math
import re

from agentflow.model.recipe import Slot
from agentflow.planning.local.filling import Filling
from agentflow.planning.local.vocabulary import captured, number_pattern, vocabulary

DAYS = {"day": 1, "week": 7, "month": 365.25 / 12, "year": 365.25}
_UNIT = re.compile(rf"(?<![a-z])({'|'.join(DAYS)})s?(?![a-z])", re.IGNORECASE)


def _value(written: str) -> tuple[float, bool]:
    """The number, and whether it was a percentage."""
    bare = re.sub(r"\s*(%|per ?cent)", "", written.lower())
    return vocabulary().numbers.get(bare) or float(bare), bare != written.lower()


def read_number(filling: Filling, name: str, slot: Slot) -> float | None:
    is_share = (filling.params[name].max or math.inf) <= 1
    found = []
    for match in filling.matches(slot.patterns, []):
        ((start, end),) = captured(match, "number", "log2_of_number")
        value, is_percent = _value(filling.text.text[start:end])
        takes_log = bool(captured(match, "log2_of_number"))
        if (is_percent and not is_share) or (takes_log and value < 1):
            continue
        found.append(value / 100 if is_percent else math.log2(value) if takes_log else value)
        filling.take(name, match)
    return filling.one(name, found)


def read_durations(filling: Filling, name: str, slot: Slot) -> list[float]:
    """Such as "1, 3 and 5 years", in the unit of the column in the slot named by `of`."""
    days: list[float] = []
    for match in filling.matches(slot.patterns, []):
        ((start, end),) = captured(match, "durations")
        for number in re.compile(number_pattern(), re.IGNORECASE).finditer(filling.text.text, start, end):
            unit = _UNIT.search(filling.text.text, number.end(), end)
            days += [_value(number[0])[0] * DAYS[unit[1].lower()]] if unit else []
        filling.take(name, match)
    if not days or (column := filling.values.get(slot.of or "")) is None:
        return []
    units = {unit.lower() for unit in _UNIT.findall(column)} or _stated_units(filling, column)
    if len(units) != 1:
        filling.ask(
            name, f"The unit of {column} is not stated. Give the times in that unit, with commas.", []
        )
        return []
    return [round(value / DAYS[min(units)], 2) for value in days]


def _stated_units(filling: Filling, column: str) -> set[str]:
    stated = re.compile(rf"[^,;.]{{0,30}}?(?:\bin |\(){_UNIT.pattern}", re.IGNORECASE)
    matches = (
        stated.match(filling.text.text, item.end) for item in filling.mentions.all if item.column == column
    )
    return {match[1].lower() for match in matches if match}
