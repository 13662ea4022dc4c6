"""Slots that take levels of a column."""

import re

from agentflow.model.facts import Column
from agentflow.model.recipe import Slot
from agentflow.planning.local.filling import Filling, captured_mentions
from agentflow.planning.local.mentions import Mention
from agentflow.planning.local.vocabulary import captured, in_class

_YES_OR_NO = (("0", "1"), ("no", "yes"), ("n", "y"), ("false", "true"))


def _from_patterns(filling: Filling, name: str, slot: Slot, columns: set[str]) -> list[tuple[str, str]]:
    among = [item for item in filling.mentions.all if item.column in columns]
    found = []
    for match in filling.matches(slot.patterns, among):
        pairs = [
            (item.column, str(item.level)) for item in captured_mentions(match, among, "level") if item.level
        ]
        codes = [filling.text.text[start:end] for start, end in captured(match, "code")]
        named = {item.column for item in captured_mentions(match, among, "column")} or columns
        pairs += [
            (column, code)
            for code in codes
            for column in sorted(named)
            if column in filling.mentions.columns and code in filling.mentions.columns[column].levels
        ]
        if pairs:
            found += pairs
            filling.take(name, match)
    return found


def _requested_levels(filling: Filling, column: Column) -> list[str]:
    spoken: list[Mention] = [
        item for item in filling.mentions.all if item.column == column.name and item.level
    ]
    unread = [item for item in filling.requested(spoken) if not filling.text.is_read(item.start, item.end)]
    return list(dict.fromkeys(str(item.level) for item in unread))


def read_level(filling: Filling, name: str, slot: Slot) -> str | None:
    if (column := filling.column_of(name)) is None:
        return None
    if slot.other_than:
        return _other_level(filling, name, slot, column)
    if found := [level for _, level in _from_patterns(filling, name, slot, {column.name})]:
        return filling.one(name, found)
    # "Between A and B" rules out a control that is neither.
    spoken = _requested_levels(filling, column)
    return _preferred(filling, name, slot, column, spoken if len(spoken) > 1 else list(column.levels))


def _other_level(filling: Filling, name: str, slot: Slot, column: Column) -> str | None:
    """What the question names besides the baseline. With several, the step runs for each."""
    other = slot.other_than or ""
    spoken = _requested_levels(filling, column)
    if other not in filling.values and not filling.params[other].required and len(spoken) == 2:
        filling.values[other] = spoken[1]
    if other not in filling.values:
        if len(column.levels) > 2 and not any(ask.name == other for ask in filling.asks):
            filling.ask(other, f"{column.name} has more than two groups. Which one is the baseline?")
        return None
    found = [level for level in spoken if level != filling.values[other]]
    rest = [level for level in column.levels if level != filling.values[other]]
    if len(found) > 1:
        filling.several[name] = found
    if not found and len(rest) > 1:
        filling.ask(name, f"Which group is compared with {filling.values[other]}?", rest)
    return next(iter(found or rest), None) if found or len(rest) == 1 else None


def read_levels(filling: Filling, name: str, slot: Slot) -> list[str]:
    if (column := filling.column_of(name)) is None:
        return []
    if slot.other_than in filling.values:
        return [level for level in column.levels if level not in filling.values[slot.other_than]]
    found = list(dict.fromkeys(level for _, level in _from_patterns(filling, name, slot, {column.name})))
    if found or len(column.levels) != 2:
        return found
    return list(filter(None, [_preferred(filling, name, slot, column, list(column.levels))]))


def _preferred(filling: Filling, name: str, slot: Slot, column: Column, levels: list[str]) -> str | None:
    labels = filling.mentions.labels.get(column.name, {})
    if slot.binary and not labels and tuple(level.lower() for level in levels) in _YES_OR_NO:
        # A code that is spoken of, but in no form that was understood, may say the opposite.
        codes = re.finditer(
            rf"(?<![\w.])({'|'.join(levels)})(?![\w-]|\.\d| (and \d+ )?(day|week|month|year))",
            filling.text.text,
        )
        plain = [
            item.end for item in filling.mentions.all if (item.column, item.level) == (column.name, levels[1])
        ]
        unexplained = [
            code for code in codes if not filling.text.is_read(*code.span()) and code.end() not in plain
        ]
        if in_class(slot.avoid, column.name) or unexplained:
            return None
        filling.assumptions.append(
            f"The question does not say how {column.name} is coded; {levels[1]} is taken for {name}."
        )
        return levels[1]
    avoided = [level for level in levels if in_class(slot.avoid, labels.get(level, level))]
    preferred = [
        level for level in levels if level not in avoided and in_class(slot.prefer, labels.get(level, level))
    ]
    if len(preferred) != 1 and len(avoided) == 1 and len(levels) == 2:
        preferred = [level for level in levels if level not in avoided]
    if len(preferred) == 1 and not labels:
        filling.assumptions.append(
            f"Going by its name, {preferred[0]} is the {name.removesuffix('s')} of {column.name}."
        )
    return preferred[0] if len(preferred) == 1 else None


def by_column(filling: Filling, name: str, pairs: list[tuple[str, str]]) -> dict[str, str]:
    chosen = {}
    for column in dict.fromkeys(column for column, _ in pairs):
        values = list(dict.fromkeys(value for other, value in pairs if other == column))
        if len(values) > 1 and f"{name}.{column}" not in filling.overrides:
            filling.ask(f"{name}.{column}", f"The question says different things about {column}.", values)
        chosen[column] = values[0]
    return chosen


def read_baselines(filling: Filling, name: str, slot: Slot) -> dict[str, str]:
    listed = filling.values.get(slot.of or "", [])
    baselines = by_column(filling, name, _from_patterns(filling, name, slot, set(listed)))
    for column in filling.mentions.columns.values():
        is_open = (
            column.name in listed
            and column.name not in baselines
            and f"{name}.{column.name}" not in filling.overrides
        )
        if (
            is_open
            and column.type == "text"
            and (level := _preferred(filling, name, slot, column, list(column.levels)))
        ):
            baselines[column.name] = level
    return baselines
