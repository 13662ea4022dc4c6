"""Account for the whole question: what no slot has read is asked about, or listed as not covered."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from agentflow.model.plan import Answer
from agentflow.planning.local.filling import Filling
from agentflow.planning.local.mentions import Mention, Mentions
from agentflow.planning.local.text import WORD, Clause, Span, Text, between
from agentflow.planning.local.vocabulary import DIGITS, PERCENT, filler_words, phrase, vocabulary
from agentflow.runtime.errors import some

_PIECE_END = re.compile(r",(?=\s)(?![^()]*\))|\b(?:and|then|plus|as well as)\b(?![^()]*\))", re.IGNORECASE)
_NUMBER = re.compile(rf"(?<![\w.]){DIGITS}{PERCENT}", re.IGNORECASE)
_COMPARISON = re.compile(r"(?:[<>≤≥=]|\b(?:under|over|below|above|least|most|than|up to))\s*$", re.IGNORECASE)


@dataclass
class Account:
    answers: list[Answer] = field(default_factory=list)
    # Words that may change the analysis, and the part of the question that they stand in.
    doubts: list[tuple[str, str]] = field(default_factory=list)
    assumptions: list[str] = field(default_factory=list)


def _quoted(words: list[str]) -> str:
    return some(f"“{word}”" for word in dict.fromkeys(words))


class Accountant:
    def __init__(
        self, text: Text, mentions: Mentions, fillings: dict[str, Filling], overrides: Mapping[str, str]
    ) -> None:
        self._text, self._mentions, self._fillings = text, mentions, fillings
        self._readings = [filling.recipe.reading for filling in fillings.values()]
        self._bound = {column for filling in fillings.values() for column in filling.bound()}
        self._words = filler_words() | {word for reading in self._readings for word in reading.words}
        self._words |= {
            form
            for name in mentions.columns
            for part in re.findall("[a-z]+", name.lower())
            for form in (part, f"{part}s")
        } - set(map(str.lower, mentions.columns))
        self._set_values = {value.strip() for value in overrides.values()}
        self._answered: list[tuple[Span, list[str]]] = []
        self._account = Account()
        self._covered = 0
        self._open: list[str] = []

    def settle(self) -> Account:
        self._mark_known_phrases()
        self._mark_mentions()
        described = {
            word[0].lower()
            for clause in self._text.clauses
            if not (clause.is_request or clause.is_afterthought)
            for word in WORD.finditer(self._text.text, clause.start, clause.end)
        }
        for clause in self._text.clauses:
            if clause.is_request or clause.is_afterthought:
                self._settle_request(clause, described)
            else:
                self._settle_description(clause)
        if len(self._open) > max(1, self._covered):
            self._account.doubts.append(("most of what is asked", "; ".join(self._open)))
        main = [
            f"{use}.{ref}" for use, filling in self._fillings.items() for ref in filling.recipe.reading.main
        ]
        first = next((n for n, answer in enumerate(self._account.answers) if answer.by), None)
        # The recipe's own headline comes first, whatever else was asked for.
        if first is None:
            self._account.answers.insert(0, Answer(request="the analysis", by=main))
        else:
            answer = self._account.answers[first]
            self._account.answers[first] = answer.model_copy(
                update={"by": list(dict.fromkeys([*main, *answer.by]))}
            )
        return self._account

    def _mark_known_phrases(self) -> None:
        for use, filling in self._fillings.items():
            reading = filling.recipe.reading
            groups = [
                ([*reading.cues, *reading.weak_cues], reading.main),
                *((r.phrases, r.by) for r in reading.requests),
            ]
            for patterns, refs in groups:
                for match in (match for pattern in patterns for match in self._text.matches(phrase(pattern))):
                    self._text.mark_match(match)
                    self._answered.append((match.span(), [f"{use}.{ref}" for ref in refs]))
            for name, spans in filling.spans.items():
                slot = reading.slots[name]
                self._answered += [
                    (span, [f"{use}.{ref}" for ref in slot.answered_by or reading.main]) for span in spans
                ]
                for match in self._text.matches(phrase(slot.ask_if)) if slot.ask_if else ():
                    self._text.mark_match(match)
            for match in (
                match for pattern in reading.harmless for match in phrase(pattern).finditer(self._text.text)
            ):
                self._text.mark_match(match)

    def _mark_mentions(self) -> None:
        for column in self._bound:
            for span in self._mentions.of_prefix(column):
                self._text.mark(*span)
        settled = [mention for mention in self._mentions.all if self._is_used(mention)]
        for mention in settled:
            self._text.mark(mention.start, mention.end)
            if mention.level is not None:
                use, filling = next(iter(self._fillings.items()))
                self._answered.append(
                    ((mention.start, mention.end), [f"{use}.{ref}" for ref in filling.recipe.reading.main])
                )

    def _is_used(self, mention: Mention) -> bool:
        column = self._mentions.columns[mention.column]
        if mention.level is None:
            return mention.column in self._bound or bool(column.shape)
        picked, compared = self._levels_in_use(mention.column)
        clause = self._text.clause_at(mention.start)
        named = {
            item.level for item in self._mentions.within(*clause.sentence) if item.column == mention.column
        }
        names_all = named >= set(column.levels or column.identifiers)
        if picked:
            return mention.level in picked or (names_all and not clause.is_request)
        # Where all levels take part, naming just one may mean a subset, as in "among women".
        return (mention.column in self._bound or bool(column.shape)) and (
            names_all or self._is_within(mention, compared)
        )

    def _levels_in_use(self, column: str) -> tuple[set[str], list[Span]]:
        """The levels that the analysis is limited to, if any, and where a baseline among all of them was read."""
        picked: set[str] = set()
        compared: list[Span] = []
        for filling in self._fillings.values():
            slots = [name for name in filling.values if filling.params[name].type in ("level", "levels")]
            own = [name for name in slots if getattr(filling.column_of(name), "name", None) == column]
            values = [filling.several.get(name) or filling.values[name] for name in own]
            levels = {level for value in values for level in (value if isinstance(value, list) else [value])}
            picked |= levels if len(levels) > 1 else set()
            compared += [
                span
                for name, spans in filling.spans.items()
                if name in own or filling.params[name].type == "baselines"
                for span in spans
            ]
        return picked, compared

    @staticmethod
    def _is_within(mention: Mention, spans: list[Span]) -> bool:
        return any(start <= mention.start and mention.end <= end for start, end in spans)

    def _has_recipe_words(self, start: int, end: int) -> bool:
        slots = (slot for reading in self._readings for slot in reading.slots.values())
        patterns = [pattern for slot in slots for patterns in slot.choices.values() for pattern in patterns]
        patterns += [
            pattern
            for reading in self._readings
            for request in reading.requests
            for pattern in request.phrases
        ]
        return any(phrase(pattern).search(self._text.text, start, end) for pattern in patterns)

    def _unread(self, pattern: re.Pattern[str], start: int, end: int) -> Iterator[re.Match[str]]:
        return (
            match
            for match in pattern.finditer(self._text.text, start, end)
            if not self._text.is_read(*match.span())
        )

    def _unread_mentions(self, start: int, end: int) -> list[Mention]:
        return [
            mention
            for mention in self._mentions.within(start, end)
            if not self._text.is_read(mention.start, mention.end)
            and (
                mention.level is not None
                or self._text.text[mention.start : mention.end].lower() not in self._words
            )
        ]

    def _warning_words(self, start: int, end: int) -> list[str]:
        """Words that change the analysis wherever they stand."""
        patterns = [
            vocabulary().restriction,
            *(pattern for reading in self._readings for pattern in reading.beyond),
        ]
        found = [match[0] for pattern in patterns for match in self._unread(phrase(pattern), start, end)]
        sentence = self._text.clause_at(start).sentence
        if any(mention.column in self._bound for mention in self._mentions.within(*sentence)):
            found += [match[0] for match in self._unread(phrase("<role>"), start, end)]
        for match in self._numbers(start, end):
            if not match[0].isdecimal() or _COMPARISON.search(self._text.text, start, match.start()):
                found.append(match[0])
        return found

    def _numbers(self, start: int, end: int) -> list[re.Match[str]]:
        return [match for match in self._unread(_NUMBER, start, end) if match[0] not in self._set_values]

    def _doubt(self, words: list[str], start: int, end: int) -> None:
        self._account.doubts.append((_quoted(words), self._text.quote(start, end)))

    def _settle_description(self, clause: Clause) -> None:
        start, end = clause.start, clause.end
        mentions = self._unread_mentions(start, end)
        doubtful = self._warning_words(start, end)
        for mention in mentions:
            column = self._mentions.columns[mention.column]
            named = {
                item.level for item in self._mentions.within(start, end) if item.column == mention.column
            }
            if mention.level is not None and not named >= set(column.levels or column.identifiers):
                doubtful.append(self._text.quote(mention.start, mention.end))
        if (
            self._mentions.within(start, end)
            or self._text.any_read(start, end)
            or self._has_recipe_words(start, end)
        ):
            doubtful += [match[0] for match in self._unread(phrase(vocabulary().negation), start, end)]
        if doubtful:
            self._doubt(doubtful, start, end)
        elif unused := some(
            dict.fromkeys(item.column for item in mentions if item.column not in self._bound), 12
        ):
            self._account.assumptions.append(
                f"Described in the question, but not used in the analysis: {unused}."
            )
        elif numbers := some(match[0] for match in self._numbers(start, end)):
            self._account.assumptions.append(
                f"Numbers in the question that were read as background only: {numbers}."
            )

    def _settle_request(self, clause: Clause, described: set[str]) -> None:
        ends = [
            m
            for m in _PIECE_END.finditer(self._text.text, clause.start, clause.end)
            if not self._text.is_read(*m.span()) or not m[0].isalpha()
        ]
        refs: list[str] = []
        open_requests: list[Answer] = []
        for start, end in between(ends, clause.start, clause.end):
            by = [ref for (low, high), found in self._answered if low < end and start < high for ref in found]
            refs += by
            self._covered += bool(by)
            doubtful = self._warning_words(start, end)
            doubtful += [match[0] for match in self._unread(phrase(vocabulary().negation), start, end)]
            doubtful += [self._text.quote(item.start, item.end) for item in self._unread_mentions(start, end)]
            doubtful += [match[0] for match in self._numbers(start, end) if by]
            # Words of the trade alone make no request that a recipe answers, unless they only introduce a file.
            is_placed = by or self._text.any_read(start, end) or self._text.names_file(start, end)
            known = self._words | described if is_placed or clause.is_afterthought else filler_words()
            unknown = [
                m[0]
                for m in self._unread(WORD, start, end)
                if m[0].lower() not in known and m[0] not in self._set_values
            ]
            # Unknown words about a level or a number may well turn a comparison round, or set a limit.
            if self._numbers(start, end) or any(item.level for item in self._mentions.within(start, end)):
                doubtful += unknown
            if doubtful:
                self._doubt(doubtful, start, end)
            elif unknown:
                reason = (
                    f"the local planner does not understand {_quoted(unknown)}, so the analysis ignores it."
                    if by
                    else "the local planner has no step for this."
                )
                self._open.append(self._text.quote(start, end))
                open_requests.append(Answer(request=self._text.quote(start, end), why_not=reason))
        if refs and clause.is_request:
            self._account.answers.append(
                Answer(request=self._text.quote(clause.start, clause.end), by=list(dict.fromkeys(refs)))
            )
        self._account.answers += open_requests
