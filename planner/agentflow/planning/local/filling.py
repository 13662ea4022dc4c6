"""One recipe being filled in from one question: the state that all kinds of slot share."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from agentflow.model.errors import Ask
from agentflow.model.facts import Column, TableFacts
from agentflow.model.recipe import Pattern, Recipe, Slot
from agentflow.model.tool import Param
from agentflow.planning.local.mentions import Mention, Mentions
from agentflow.planning.local.text import Span, Text
from agentflow.planning.local.vocabulary import captured, compile_pattern, number_pattern, phrase

T = TypeVar("T")
SHOWN_CHOICES = 25
_UNIT = "(?:day|week|month|year)s?"
_LIST_END = (
    r"[.;?!](?:\s|$)|:\s|$| (?:to (?:see|test|check|find)|at (?!diag|base|entry)|so|but|while|because|if) "
)


@dataclass
class Filling:
    recipe: Recipe
    params: Mapping[str, Param]
    # The tables that each parameter's columns come from.
    tables: Callable[[str], list[TableFacts]]
    wired: set[str]
    sample_count: int
    text: Text
    mentions: Mentions
    overrides: Mapping[str, str]
    values: dict[str, Any] = field(default_factory=dict)
    # Slots with several values, for each of which the step runs.
    several: dict[str, list[str]] = field(default_factory=dict)
    asks: list[Ask] = field(default_factory=list)
    assumptions: list[str] = field(default_factory=list)
    # Where each slot was read, so that those words count as answered.
    spans: dict[str, list[Span]] = field(default_factory=dict)

    def ask(self, name: str, question: str, choices: Iterable[str] | None = None) -> None:
        column = self.params[name].column if name in self.params else None
        # A question about levels has to wait until their column is known.
        if not (column in self.params and column not in self.values):
            self.asks.append(
                Ask(name, question, list(self.options(name) if choices is None else choices)[:SHOWN_CHOICES])
            )

    def options(self, name: str) -> list[str]:
        param = self.params[name]
        if param.type in ("column", "columns"):
            return [column.name for column in self.eligible(name)] + [""] * (not param.required)
        if param.type in ("level", "levels"):
            return list(column.levels) if (column := self.column_of(name)) else []
        return param.choices or list(self.recipe.reading.slots[name].choices)

    def one(self, name: str, found: Iterable[T]) -> T | None:
        distinct = list(dict.fromkeys(found))
        if len(distinct) > 1:
            self.ask(
                name, f"The question can be read in several ways. {self.params[name].doc}", map(str, distinct)
            )
        return distinct[0] if len(distinct) == 1 else None

    def is_wanted(self, slot: Slot) -> bool:
        if slot.ask_if:
            # A match may be part of something else that has been read, such as "not paired".
            return any(
                not self.text.is_read(*match.span()) for match in self.text.matches(phrase(slot.ask_if))
            )
        return slot.unless_input not in self.wired

    def bound(self) -> set[str]:
        """The columns that have a role so far."""
        roles = (
            value for name, value in self.values.items() if self.params[name].type in ("column", "columns")
        )
        return {column for value in roles for column in (value if isinstance(value, list) else [value])}

    def eligible(self, name: str) -> list[Column]:
        holds, bound = self.params[name].holds, self.bound()
        return [
            column
            for table in self.tables(name)
            for column in table.columns
            if column.name not in bound
            and (holds != "numbers" or (column.type != "text" and not column.shape))
            and (holds != "categories" or len(column.levels) > 1)
        ]

    def column_of(self, name: str) -> Column | None:
        """The column whose levels this parameter takes."""
        source = self.params[name].column or ""
        column, owner = (self.values.get(source, ""), source) if source in self.params else (source, name)
        return next((found for table in self.tables(owner) if (found := table.column(column))), None)

    def matches(self, patterns: Iterable[str | Pattern], among: list[Mention]) -> Iterator[re.Match[str]]:
        def spellings(mentions: Iterable[Mention]) -> str:
            texts = sorted(
                {self.text.text[item.start : item.end] for item in mentions}, key=len, reverse=True
            )
            return "|".join(map(re.escape, texts)) or "(?!)"

        levels = spellings(item for item in among if item.level is not None)
        numbers = number_pattern()
        captures = {
            "column": spellings(item for item in among if item.level is None),
            "level": levels,
            "a_level": levels,
            "code": r"\w+",
            "text": r"[\w.]*\w(?::\d+-\d+)?",
            "number": numbers,
            "log2_of_number": numbers,
            "durations": rf"(?:(?:{numbers})[ -]*(?:{_UNIT})?(?:, | and |, and ))*(?:{numbers})[ -]{_UNIT}",
        }
        for pattern in patterns:
            if isinstance(pattern, Pattern) and self.sample_count > pattern.max_samples:
                continue
            source = pattern.match if isinstance(pattern, Pattern) else pattern
            # A list runs to the words that follow it in the pattern, or else to the end of its clause.
            captures["list"] = rf".+?(?={_LIST_END})" if source.endswith("<list>") else r"[^;:?]+?"
            yield from self.text.matches(compile_pattern(source, captures))

    def take(self, name: str, match: re.Match[str]) -> None:
        """Mark a match as read. The levels in it are accounted for only if they end up being used."""
        self.text.mark_match(match, but=captured(match, "level", "a_level"))
        self.note(name, [match.span()])

    def note(self, name: str, spans: Iterable[Span]) -> None:
        self.spans.setdefault(name, []).extend(spans)

    def requested(self, mentions: list[Mention]) -> list[Mention]:
        return [item for item in mentions if self.text.clause_at(item.start).is_request]


def captured_mentions(match: re.Match[str], among: list[Mention], *placeholders: str) -> list[Mention]:
    spans = captured(match, *placeholders)
    return [item for item in among if (item.start, item.end) in spans]
