"""Fill a recipe's parameters from the question. A slot's kind is its parameter's type."""

import math
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from agentflow.model.errors import Ask
from agentflow.model.facts import Column, TableFacts
from agentflow.model.recipe import Pattern, Recipe, Slot
from agentflow.model.tool import Param
from agentflow.passes.params import MAX_GROUPS, needs_scale
from agentflow.passes.values import BadValue, convert
from agentflow.planning.local.mentions import Mention, Mentions
from agentflow.planning.local.text import WORD, Span, Text
from agentflow.planning.local.vocabulary import captured, compile_pattern, filler_words, in_class, phrase, vocabulary

DIGITS = r"(?<![\d.])(?:\d*\.)?\d+(?:e-?\d+)?(?![\d]|[.,]\d)(?:\s*(?:%|percent|per cent))?"
_TRUE_LEVELS = {("0", "1"): "1", ("no", "yes"): "yes", ("n", "y"): "y", ("false", "true"): "true"}
_LIST_END = r"[.;:?!](?:\s|$)|$| (?:to (?:see|test|check|find)|at|on|using|so|but|while|because|if) "
_SEPARATOR = re.compile(r"(?:,|\band\b|\bplus\b|\bas well as\b|\+|&)(?![^()]*\))", re.IGNORECASE)


def number_pattern() -> str:
    return f"{DIGITS}|{'|'.join(vocabulary().numbers)}"


@dataclass
class Filling:
    """One recipe, being filled in from one question."""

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
    asks: list[Ask] = field(default_factory=list)
    assumptions: list[str] = field(default_factory=list)
    # Where each slot was read, so that those words count as answered.
    spans: dict[str, list[Span]] = field(default_factory=dict)

    def fill(self) -> None:
        readers: dict[str, Callable[[str, Slot], Any]] = {
            "number": self._number,
            "integer": self._number,
            "column": self._column,
            "columns": self._columns,
            "level": self._level,
            "levels": self._levels,
            "scales": self._scales,
            "baselines": self._baselines,
        }
        for name, slot in self.recipe.reading.slots.items():
            if name not in self.values:
                self._fill(name, slot, self._choice if slot.choices and name != "scales" else readers[self.params[name].type])
        for name, param in self.params.items():
            if param.type == "labels":
                self.values[name] = {column: words for column, words in self.mentions.labels.items() if column in self.bound()}

    def _fill(self, name: str, slot: Slot, read: Callable[[str, Slot], Any]) -> None:
        asked, assumed = len(self.asks), len(self.assumptions)
        value = read(name, slot)
        if self._is_wanted(slot) and slot.ask_if:
            self._take_all(name, slot.ask_if)
        if name in self.overrides:
            del self.asks[asked:], self.assumptions[assumed:]
            try:
                value = convert(self.overrides[name], self.params[name])
            except BadValue:
                value = None  # The passes report it, with their hint.
        elif value in (None, []) and len(self.asks) == asked and slot.ask and self._is_wanted(slot):
            self._ask(name, slot.ask, self._options(name))
        if value not in (None, [], {}):
            self.values[name] = value

    def _is_wanted(self, slot: Slot) -> bool:
        if slot.ask_if:
            return any(self.text.matches(phrase(slot.ask_if))) and not self._settled(slot.ask_if)
        return slot.unless_input not in self.wired

    def _settled(self, pattern: str) -> bool:
        """Whether every match is part of something else that has been read, such as "not paired"."""
        return all(self.text.is_read(*match.span()) for match in self.text.matches(phrase(pattern)))

    def _take_all(self, name: str, pattern: str) -> None:
        self.spans.setdefault(name, []).extend(match.span() for match in self.text.matches(phrase(pattern)))

    def _ask(self, name: str, question: str, choices: list[str]) -> None:
        column = self.params[name].column if name in self.params else None
        # A question about levels has to wait until their column is known.
        if not (column in self.params and column not in self.values):
            self.asks.append(Ask(name, question, choices[:25]))

    def _options(self, name: str) -> list[str]:
        param = self.params[name]
        if param.type in ("column", "columns"):
            return [column.name for column in self._eligible(name)] + [""] * (not param.required and param.type == "column")
        if param.type in ("level", "levels"):
            return list(column.levels) if (column := self._column_of(name)) else []
        return param.choices or list(self.recipe.reading.slots[name].choices)

    def bound(self) -> set[str]:
        """The columns that have a role so far."""
        roles = (value for name, value in self.values.items() if self.params[name].type in ("column", "columns"))
        return {column for value in roles for column in (value if isinstance(value, list) else [value])}

    def _eligible(self, name: str) -> list[Column]:
        holds, bound = self.params[name].holds, self.bound()
        return [
            column
            for table in self.tables(name)
            for column in table.columns
            if column.name not in bound
            and (holds != "numbers" or (column.type != "text" and not column.shape))
            and (holds != "categories" or 1 < len(column.levels) <= MAX_GROUPS)
        ]

    def _column_of(self, name: str) -> Column | None:
        source = self.params[name].column or ""
        column = self.values.get(source) if source in self.params else source
        return next((found for table in self.tables(source if source in self.params else name) if (found := table.column(column or ""))), None)

    def _matches(self, name: str, patterns: list[str | Pattern], among: list[Mention]) -> Iterator[re.Match[str]]:
        def spellings(mentions: list[Mention]) -> str:
            texts = sorted({self.text.text[item.start : item.end] for item in mentions}, key=len, reverse=True)
            return "|".join(map(re.escape, texts)) or "(?!)"

        levels = spellings([item for item in among if item.level is not None])
        captures = {"level": levels, "a_level": levels, "column": spellings([item for item in among if item.level is None])}
        captures |= {"number": number_pattern(), "log2_of_number": number_pattern(), "code": r"\w+"}
        for pattern in patterns:
            if isinstance(pattern, Pattern) and self.sample_count > pattern.max_samples:
                continue
            source = pattern.match if isinstance(pattern, Pattern) else pattern
            # A list runs to the words that follow it in the pattern, or else to the end of its clause.
            captures["list"] = rf".+?(?={_LIST_END})" if source.endswith("<list>") else r"[^;:?]+?"
            yield from self.text.matches(compile_pattern(source, captures))

    def _take(self, name: str, match: re.Match[str], but: list[Span] | None = None) -> None:
        self.text.mark_match(match, but)
        self.spans.setdefault(name, []).append(match.span())

    def _captured(self, match: re.Match[str], among: list[Mention], *placeholders: str) -> list[Mention]:
        spans = captured(match, *placeholders)
        return [item for item in among if (item.start, item.end) in spans]

    def _one(self, name: str, found: list[Any]) -> Any:
        distinct = list(dict.fromkeys(found))
        if len(distinct) > 1:
            self._ask(name, f"The question can be read in several ways. {self.params[name].doc}", list(map(str, distinct)))
        return distinct[0] if len(distinct) == 1 else None

    def _number(self, name: str, slot: Slot) -> float | None:
        found = []
        for match in self._matches(name, slot.patterns, []):
            ((start, end),) = captured(match, "number", "log2_of_number")
            written = self.text.text[start:end].lower()
            digits = re.sub(r"\s*(%|per ?cent)", "", written)
            value = vocabulary().numbers.get(written) or float(digits)
            is_percent = digits != written
            if self.text.is_read(start, end) and name not in self.spans and self.params[name].max != 1:
                continue
            if (is_percent and self.params[name].max != 1) or (captured(match, "log2_of_number") and value < 1):
                continue
            found.append(value / 100 if is_percent else math.log2(value) if captured(match, "log2_of_number") else value)
            self._take(name, match)
        return self._one(name, found)  # type: ignore[no-any-return]

    def _choice(self, name: str, slot: Slot) -> str | None:
        found = []
        for value, patterns in slot.choices.items():
            for match in self._matches(name, list(patterns), []):
                if not any(start < match.end() and match.start() < end for start, end in self.spans.get(name, [])):
                    found.append(value)
                    self._take(name, match)
        return self._one(name, found)  # type: ignore[no-any-return]

    def _free_mentions(self, name: str) -> list[Mention]:
        eligible = {column.name for column in self._eligible(name)}
        return [item for item in self.mentions.all if item.column in eligible]

    def _column(self, name: str, slot: Slot) -> str | None:
        among, eligible = self._free_mentions(name), self._eligible(name)
        among = [item for item in among if not (slot.not_names and re.fullmatch(slot.not_names, item.column, re.I))]
        found = []
        for match in self._matches(name, slot.patterns, among):
            found += [item.column for item in self._captured(match, among, "column", "level")]
            self._take(name, match, but=captured(match, "level", "a_level"))
        if found:
            return self._one(name, found)  # type: ignore[no-any-return]
        if slot.labelled:
            labelled = [c.name for c in eligible if any(in_class(slot.labelled, w) for w in self.mentions.labels.get(c.name, {}).values())]
            if labelled:
                return self._one(name, labelled)  # type: ignore[no-any-return]
        if not self._is_wanted(slot):
            return None
        named = [
            column.name
            for column in eligible
            if slot.names and re.fullmatch(slot.names, column.name, re.I) and not re.fullmatch(slot.not_names or "(?!)", column.name, re.I)
        ]
        spoken = [item for item in among if slot.mentioned or item.column in named]
        requested = [item for item in spoken if self.text.clause_at(item.start).is_request]
        if candidates := list(dict.fromkeys(item.column for item in requested or spoken)):
            return candidates[0] if len(candidates) == 1 else None
        if len(guesses := named or [column.name for column in eligible if slot.mentioned]) == 1:
            self.assumptions.append(f"The question names no column for {name}; {guesses[0]} is the only one that fits.")
            return guesses[0]
        return None

    def _columns(self, name: str, slot: Slot) -> list[str]:
        among = [item for item in self._free_mentions(name) if not self.text.is_read(item.start, item.end) or item.level is None]
        found: list[str] = []
        for match in self._matches(name, slot.patterns, among):
            ((start, end),) = captured(match, "list")
            if (listed := self._listed(name, start, end, among)) is not None:
                found += listed
                self._take(name, match)
        if not found and slot.mentioned:
            spoken = [item for item in among if item.level is None]
            requested = [item for item in spoken if self.text.clause_at(item.start).is_request]
            # Of several columns that are only described, none can be taken for the one meant.
            chosen = requested or (spoken if len({item.column for item in spoken}) == 1 else [])
            found = [item.column for item in chosen]
            self.spans.setdefault(name, []).extend((item.start, item.end) for item in chosen)
            if not found and self._is_wanted(slot) and len(eligible := self._eligible(name)) == 1:
                self.assumptions.append(f"The question names no column for {name}; {eligible[0].name} is the only one that fits.")
                found = [eligible[0].name]
        return list(dict.fromkeys(found))

    def _listed(self, name: str, start: int, end: int, among: list[Mention]) -> list[str] | None:
        """The columns in a list. An item that is no column is asked about, never dropped."""
        columns: list[str] = []
        separators = list(_SEPARATOR.finditer(self.text.text, start, end))
        for low, high in zip([start, *(s.end() for s in separators)], [*(s.start() for s in separators), end], strict=True):
            item = self.text.text[low:high].strip()
            inside = [mention for mention in among if low <= mention.start < high]
            if re.match(rf"(then |also |please )*({vocabulary().verbs}|stratif\w+|with|adjust\w*)\b", item, re.I) and not (inside and inside[0].start <= low + 1):
                break
            if phrase(vocabulary().anaphor).fullmatch(item):
                inside = self._antecedents(low, among)
            if any(not self.text.is_read(*word.span()) for word in phrase(vocabulary().negation).finditer(self.text.text, low, high)):
                break
            if inside:
                named = [mention for mention in inside if mention.level is None] or inside
                if len({mention.column for mention in named}) > len({mention.start for mention in named}):
                    self._ask(name, f"“{self.text.quote(low, high)}” fits several columns. {self.params[name].doc}", self._options(name))
                columns += [mention.column for mention in named]
                self.spans.setdefault(name, []).extend((mention.start, mention.end) for mention in inside)
            elif self._names_something(low, high):
                question = f"“{self.text.quote(low, high)}” is no column that I can find. {self.params[name].doc} List all of them, with commas."
                self._ask(name, question, self._options(name))
                self.text.mark(low, high)
                columns.append("")
        return [column for column in columns if column] if columns else None

    def _antecedents(self, position: int, among: list[Mention]) -> list[Mention]:
        """What "that" refers to: the one column spoken of earlier in the sentence, or in the one before."""
        sentence = self.text.clause_at(position).sentence
        previous = self.text.clause_at(max(0, sentence[0] - 2)).sentence
        for start in (sentence[0], previous[0]):
            if earlier := [mention for mention in among if start <= mention.start < position]:
                return earlier if len({mention.column for mention in earlier}) == 1 else []
        return []

    def _names_something(self, start: int, end: int) -> bool:
        reading = self.recipe.reading
        known = [match.span() for request in reading.requests for pattern in request.phrases for match in phrase(pattern).finditer(self.text.text, start, end)]
        known += [(mention.start, mention.end) for mention in self.mentions.within(start, end)]
        words = [word for word in WORD.finditer(self.text.text, start, end) if not any(a <= word.start() < b for a, b in known)]
        if phrase(f"{vocabulary().anaphor}|all|everything").fullmatch(self.text.text[start:end].strip()):
            return True
        return any(word[0].lower() not in filler_words() and not word[0][0].isdigit() and word[0].lower() != "survival" for word in words)

    def _level_matches(self, name: str, slot: Slot, columns: set[str]) -> list[Mention]:
        among = [item for item in self.mentions.all if item.column in columns and item.level is not None]
        found = []
        for match in self._matches(name, slot.patterns, among):
            levels = self._captured(match, among, "level")
            codes = [(start, end) for start, end in captured(match, "code")]
            levels += [
                Mention(*span, column, code)
                for span in codes
                for column in columns
                if (code := self.text.text[slice(*span)]) in self.mentions.columns[column].levels
            ]
            if levels:
                found += levels
                self._take(name, match)
        return found

    def _level(self, name: str, slot: Slot) -> str | None:
        if (column := self._column_of(name)) is None:
            return None
        taken = self.values.get(slot.other_than or "")
        found = list(dict.fromkeys(m.level for m in self._level_matches(name, slot, {column.name}) if m.level != taken))
        if slot.pair_with and taken is None and len(found) == 2:
            self.values[slot.pair_with] = found.pop(0)
        if found:
            return self._one(name, found)  # type: ignore[no-any-return]
        if taken is not None and len(column.levels) == 2:
            return next(level for level in column.levels if level != taken)
        if slot.pair_with and len(column.levels) > 2:
            for wanted in (name, *[slot.pair_with] * (taken is None and slot.pair_with not in self.overrides)):
                self._ask(wanted, f"{column.name} has more than two groups. {self.params[wanted].doc}", list(column.levels))
        return self._preferred(name, slot, column)

    def _levels(self, name: str, slot: Slot) -> list[str]:
        if (column := self._column_of(name)) is None:
            return []
        if slot.other_than in self.values:
            return [level for level in column.levels if level not in self.values[slot.other_than]]
        found = list(dict.fromkeys(str(item.level) for item in self._level_matches(name, slot, {column.name})))
        preferred = self._preferred(name, slot, column) if not found and len(column.levels) == 2 else None
        return found or list(filter(None, [preferred]))

    def _preferred(self, name: str, slot: Slot, column: Column) -> str | None:
        labels = self.mentions.labels.get(column.name, {})
        words = {level: labels.get(level, level) for level in column.levels}
        if slot.binary and (true := _TRUE_LEVELS.get(tuple(level.lower() for level in column.levels))) and not labels:
            codes = re.compile(rf"(?<![\w.])({'|'.join(column.levels)})(?!\w|\.\d)")
            explained = any(not self.text.is_read(*code.span()) for code in codes.finditer(self.text.text))
            if explained or in_class(slot.avoid, column.name):
                return None
            level = next(level for level in column.levels if level.lower() == true)
            self.assumptions.append(f"The question does not say how {column.name} is coded; {level} is taken for {name}.")
            return level
        avoided = [level for level in words if in_class(slot.avoid, words[level])]
        preferred = [level for level in words if level not in avoided and in_class(slot.prefer, words[level])]
        if len(preferred) != 1 and len(avoided) == 1 and len(words) == 2:
            preferred = [level for level in words if level not in avoided]
        if len(preferred) == 1 and not labels:
            self.assumptions.append(f"Going by its name, {preferred[0]} is taken for {name}.")
        return preferred[0] if len(preferred) == 1 else None

    def _by_column(self, name: str, pairs: list[tuple[str, str]]) -> dict[str, str]:
        chosen = {}
        for column in dict.fromkeys(column for column, _ in pairs):
            values = list(dict.fromkeys(value for other, value in pairs if other == column))
            if len(values) > 1 and f"{name}.{column}" not in self.overrides:
                self._ask(f"{name}.{column}", f"The question says different things about {column}.", values)
            chosen[column] = values[0]
        return chosen

    def _baselines(self, name: str, slot: Slot) -> dict[str, str]:
        return self._by_column(name, [(item.column, str(item.level)) for item in self._level_matches(name, slot, self.bound())])

    def _scales(self, name: str, slot: Slot) -> dict[str, str]:
        source = self.params[name].column or ""
        listed = self.values.get(source, [])
        among = [item for item in self.mentions.all if item.column in listed]
        pairs = []
        for scale, patterns in slot.choices.items():
            # From the right: in "age, sex and stage as a number", only the nearest column is meant.
            for mention in reversed(among):
                for match in self._matches(name, list(patterns), [mention]):
                    if match.start() == mention.start and not any(mention.start < m.start < match.end() for m in among):
                        pairs.append((mention.column, scale))
                        self._take(name, match)
        scales = self._by_column(name, pairs)
        for table in self.tables(source):
            for column in table.columns:
                key = f"{name}.{column.name}"
                if column.name in listed and column.name not in scales and key not in self.overrides and needs_scale(column, table):
                    question = f"{column.name} holds {', '.join(column.levels)}. Is it an amount, or a code for categories?"
                    self._ask(key, question, ["number", "category"])
        return scales
