"""Slots that take columns."""

import itertools
import re

from agentflow.model.recipe import Slot
from agentflow.passes.params import needs_scale
from agentflow.planning.local.filling import Filling, captured_mentions
from agentflow.planning.local.levels import by_column
from agentflow.planning.local.mentions import Mention, name_parts
from agentflow.planning.local.text import WORD, between
from agentflow.planning.local.vocabulary import captured, filler_words, in_class, phrase, vocabulary

_SEPARATOR = re.compile(
    r"(?:,|\b(?:and|plus|on|with|using|as well as|(?=(?:adjust|controll)(?:ed|ing) for))\b|\+|&|~)(?![^()]*\))",
    re.IGNORECASE,
)


def _free_mentions(filling: Filling, name: str) -> list[Mention]:
    eligible = {column.name for column in filling.eligible(name)}
    return [item for item in filling.mentions.all if item.column in eligible]


def _well_named(filling: Filling, name: str, slot: Slot) -> list[str]:
    return [
        column.name
        for column in filling.eligible(name)
        if re.fullmatch(slot.names or "(?!)", column.name, re.IGNORECASE)
    ]


def _only_one(filling: Filling, name: str, columns: list[str]) -> str | None:
    if len(columns) != 1:
        return None
    filling.assumptions.append(
        f"The question names no column for {name}; {columns[0]} is the only one that fits."
    )
    return columns[0]


def read_column(filling: Filling, name: str, slot: Slot) -> str | None:
    """From a pattern, else a coding, else a mention or a telling name."""
    among = _free_mentions(filling, name)
    found = []
    for match in filling.matches(slot.patterns, among):
        if columns := [item.column for item in captured_mentions(match, among, "column", "level")]:
            found += columns
            filling.take(name, match)
    labels = filling.mentions.labels
    named = _well_named(filling, name, slot)
    labelled = [
        column.name
        for column in filling.eligible(name)
        if any(in_class(slot.labelled, word) for word in labels.get(column.name, {}).values())
    ]
    if chosen := found or labelled:
        return filling.one(name, chosen)
    if not filling.is_wanted(slot):
        return None
    spoken = [item for item in among if slot.mentioned or item.column in named]
    if candidates := {item.column for item in filling.requested(spoken) or spoken}:
        return candidates.pop() if len(candidates) == 1 else None
    # Of os_months and pfs_months, "overall survival" means the first.
    families = {name_parts(column)[0] for column in filling.bound() if len(name_parts(column)) > 1}
    if meant := [
        column for column in named if filling.mentions.of_prefix(column) or name_parts(column)[0] in families
    ]:
        return filling.one(name, meant)
    return _only_one(
        filling, name, named or [column.name for column in filling.eligible(name) if slot.mentioned]
    )


def read_columns(filling: Filling, name: str, slot: Slot) -> list[str]:
    among = [
        item
        for item in _free_mentions(filling, name)
        if item.level is None or not filling.text.is_read(item.start, item.end)
    ]
    found: list[str] = []
    asked = len(filling.asks)
    for match in filling.matches(slot.patterns, among):
        ((start, end),) = captured(match, "list")
        if listed := _listed(filling, name, start, end, among):
            found += listed
            filling.take(name, match)
    if not found and len(filling.asks) == asked:
        if slot.mentioned:
            found = _mentioned(filling, name, [item for item in among if item.level is None])
        guesses = (
            _well_named(filling, name, slot)
            if slot.names
            else [c.name for c in filling.eligible(name) if slot.mentioned]
        )
        if (
            not found
            and filling.is_wanted(slot)
            and (not slot.names_if or any(filling.text.matches(phrase(slot.names_if))))
        ):
            found = list(filter(None, [_only_one(filling, name, guesses)]))
    return list(dict.fromkeys(found))


def _mentioned(filling: Filling, name: str, spoken: list[Mention]) -> list[str]:
    # Of several columns that are only described, none can be taken for the one meant.
    chosen = filling.requested(spoken) or (spoken if len({item.column for item in spoken}) == 1 else [])
    first_mentions = sorted(
        {item.column: item for item in reversed(chosen)}.values(), key=lambda item: item.start
    )
    for left, right in itertools.pairwise(first_mentions):
        if not re.fullmatch(
            r"(?i)[\s,&]*((and|or|also|of|for|the|in|their)\s+)*", filling.text.text[left.end : right.start]
        ):
            joined = filling.text.quote(left.start, right.end)
            filling.ask(name, f"“{joined}” is not a plain list of columns. {filling.params[name].doc}")
    filling.note(name, ((item.start, item.end) for item in chosen))
    return [item.column for item in first_mentions]


def _listed(filling: Filling, name: str, start: int, end: int, among: list[Mention]) -> list[str]:
    """The columns in a list. An item that is no column is asked about, never dropped."""
    text, words = filling.text, vocabulary()
    columns: list[str] = []
    for low, high in between(list(_SEPARATOR.finditer(text.text, start, end)), start, end):
        item = text.text[low:high].strip()
        inside = [mention for mention in among if low <= mention.start < high]
        opens_with_column = any(not text.text[low : mention.start].strip() for mention in inside)
        is_negated = any(
            not text.is_read(*word.span()) for word in phrase(words.negation).finditer(text.text, low, high)
        )
        ends_list = re.match(
            rf"(then |also |please )*({words.verbs}|stratif\w+|adjust\w*|control\w* for)\b",
            item,
            re.IGNORECASE,
        )
        if (
            is_negated
            or (ends_list and not opens_with_column)
            or (not inside and text.any_read(low, high) and columns)
        ):
            break
        if phrase(words.anaphor).fullmatch(item):
            inside = _antecedents(filling, low, among)
        if len({mention.column for mention in inside}) > 1 or (
            not inside and _names_something(filling, low, high)
        ):
            trouble = "is not one column" if inside else "is no column that I can find"
            filling.ask(
                name,
                f"“{text.quote(low, high)}” {trouble}. {filling.params[name].doc} List all of them, with commas.",
            )
        columns += [mention.column for mention in inside]
        filling.note(name, ((mention.start, mention.end) for mention in inside))
    return columns


def _antecedents(filling: Filling, position: int, among: list[Mention]) -> list[Mention]:
    """What "that" refers to: the one column spoken of earlier in the sentence, or in the one before."""
    sentence = filling.text.clause_at(position).sentence
    previous = filling.text.clause_at(max(0, sentence[0] - 2)).sentence
    for start in (sentence[0], previous[0]):
        if earlier := [mention for mention in among if start <= mention.start < position]:
            return earlier if len({mention.column for mention in earlier}) == 1 else []
    return []


def _names_something(filling: Filling, start: int, end: int) -> bool:
    text, reading = filling.text, filling.recipe.reading
    if phrase(f"{vocabulary().anaphor}|all|everything").fullmatch(text.text[start:end].strip()):
        return True
    phrases = (pattern for request in reading.requests for pattern in request.phrases)
    known = [match.span() for pattern in phrases for match in phrase(pattern).finditer(text.text, start, end)]
    known += [(mention.start, mention.end) for mention in filling.mentions.within(start, end)]
    known += [span for column in filling.bound() for span in filling.mentions.of_prefix(column)]
    return any(
        word[0].lower() not in filler_words() | set(reading.not_columns)
        and not text.is_read(*word.span())
        and not any(low <= word.start() < high for low, high in known)
        for word in WORD.finditer(text.text, start, end)
    )


def read_scales(filling: Filling, name: str, slot: Slot) -> dict[str, str]:
    source = filling.params[name].column or ""
    listed = filling.values.get(source, [])
    among = [item for item in filling.mentions.all if item.column in listed]
    pairs = []
    for (scale, patterns), mention in itertools.product(slot.choices.items(), among):
        for match in filling.matches(patterns, [mention]):
            # In "age and stage as a number", only the nearest column is meant.
            if match.start() == mention.start and not any(
                mention.start < other.start < match.end() for other in among
            ):
                pairs.append((mention.column, scale))
                filling.take(name, match)
    scales = by_column(filling, name, pairs)
    for table in filling.tables(source):
        for column in table.columns:
            key = f"{name}.{column.name}"
            if (
                column.name in listed
                and column.name not in scales
                and key not in filling.overrides
                and needs_scale(column, table)
            ):
                if re.fullmatch(slot.names or "(?!)", column.name, re.IGNORECASE):
                    scales[column.name] = "category"
                    filling.assumptions.append(
                        f"Going by its name, the numbers in {column.name} are codes, not amounts."
                    )
                    continue
                question = f"{column.name} holds {', '.join(column.levels)}. Is it an amount, or a code for categories?"
                filling.ask(key, question, ["number", "category"])
    return scales
