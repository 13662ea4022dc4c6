"""Fill a recipe's parameters from the question. A slot's kind is its parameter's type."""

from collections.abc import Callable
from typing import Any

from agentflow.model.recipe import Slot
from agentflow.passes.values import BadValue, convert
from agentflow.planning.local import columns, levels, quantities
from agentflow.planning.local.filling import Filling
from agentflow.planning.local.vocabulary import captured, phrase

Reader = Callable[[Filling, str, Slot], Any]


def read_choice(filling: Filling, name: str, slot: Slot) -> str | None:
    """Where the words of two choices overlap, the one listed first has them."""
    found = []
    for value, patterns in slot.choices.items():
        for match in filling.matches(patterns, []):
            if not any(
                start < match.end() and match.start() < end for start, end in filling.spans.get(name, [])
            ):
                found.append(value)
                filling.take(name, match)
    return filling.one(name, found)


def read_text(filling: Filling, name: str, slot: Slot) -> str | None:
    found = []
    for match in filling.matches(slot.patterns, []):
        found += [filling.text.text[start:end] for start, end in captured(match, "text")]
        filling.take(name, match)
    return filling.one(name, found)


READERS: dict[str, Reader] = {
    "number": quantities.read_number,
    "integer": quantities.read_number,
    "numbers": quantities.read_durations,
    "text": read_text,
    "column": columns.read_column,
    "columns": columns.read_columns,
    "scales": columns.read_scales,
    "level": levels.read_level,
    "levels": levels.read_levels,
    "baselines": levels.read_baselines,
}


def fill_slots(filling: Filling) -> None:
    readers = {
        name: read_choice
        if slot.choices and filling.params[name].type != "scales"
        else READERS[filling.params[name].type]
        for name, slot in filling.recipe.reading.slots.items()
    }
    # Numbers and choices go first, so that a list of columns knows where it ends.
    for name in sorted(readers, key=lambda name: readers[name] not in (read_choice, quantities.read_number)):
        if name not in filling.values:
            _fill(filling, name, filling.recipe.reading.slots[name], readers[name])
    for name, param in filling.params.items():
        if param.type == "labels":
            labels = filling.mentions.labels
            filling.values[name] = {column: labels[column] for column in labels if column in filling.bound()}


def _fill(filling: Filling, name: str, slot: Slot, read: Reader) -> None:
    asked, assumed = len(filling.asks), len(filling.assumptions)
    value = read(filling, name, slot)
    if name in filling.overrides:
        del filling.asks[asked:], filling.assumptions[assumed:]
        filling.several.pop(name, None)
        try:
            value = convert(filling.overrides[name], filling.params[name])
        except BadValue:
            value = None  # The passes report it, with their hint.
    elif value in (None, []) and len(filling.asks) == asked and slot.ask and filling.is_wanted(slot):
        filling.ask(name, slot.ask)
    if slot.ask_if:
        filling.note(name, (match.span() for match in filling.text.matches(phrase(slot.ask_if))))
    if value not in (None, [], {}):
        filling.values[name] = value
