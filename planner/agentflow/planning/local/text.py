"""A question cut into clauses, with a record of which characters have been read."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from agentflow.planning.local.vocabulary import captured, phrase, vocabulary

Span = tuple[int, int]
WORD = re.compile(r"[^\W_]+(?:['.][^\W_]+)*")
_PLAIN = str.maketrans({"’": "'", "‘": "'", "–": "-", "—": "-", "\u00a0": " "} | dict.fromkeys('"“”`{}', " "))
_LIST_MARK = re.compile(r"^[ \t]*([-*•]|\d+[.)])(?=\s)", re.MULTILINE)
_SENTENCE_END = re.compile(
    r"(?<!\bvs)(?<!\be\.g)(?<!\bi\.e)(?<!\badj)[.?!]+(?=\s|$)|\n\s*\n|¶|\s(?=(?-i:[A-Z])\w+:\s)|\n(?=[\w ]{2,20}:\s)",
    re.IGNORECASE,
)
# "Survival in trial.csv by arm" reads like "survival by arm".
_FILE_PLACE = re.compile(r"\b(?:in|from|on|using|with|see|of)\s+§+|\(§+\)", re.IGNORECASE)
# A semicolon inside brackets parts codings, not clauses.
_CLAUSE_END = re.compile(
    r";(?![^()]*\))|,? so (?!on\b|forth\b)|, (?:and|but) (?=(?:i|we|please)\b)", re.IGNORECASE
)


@dataclass(frozen=True)
class Clause:
    start: int
    end: int
    sentence: Span
    is_request: bool
    # A statement after the first request, which usually qualifies it.
    is_afterthought: bool = False


class Text:
    def __init__(self, question: str, files: list[Span]) -> None:
        self.original = question
        text = _LIST_MARK.sub(lambda match: "¶".ljust(len(match[0])), question).translate(_PLAIN)
        for start, end in files:
            text = text[:start] + "§" * (end - start) + text[end:]
        text = _FILE_PLACE.sub(lambda match: " " * len(match[0]), text)
        breaks = list(_SENTENCE_END.finditer(text))
        self.text = text.replace("\n", " ")
        self._files = files
        self._read = bytearray(len(text))
        self.clauses = [
            clause for sentence in between(breaks, 0, len(text)) for clause in self._clauses(sentence)
        ]
        first_request = next((clause.start for clause in self.clauses if clause.is_request), len(text))
        self.clauses = [
            replace(
                clause,
                is_afterthought=clause.start > first_request
                and not (clause.is_request or self.names_file(clause.start, clause.end)),
            )
            for clause in self.clauses
        ]

    def _clauses(self, sentence: Span) -> Iterator[Clause]:
        words = vocabulary()
        asks = self.text[sentence[1] : sentence[1] + 1] == "?"
        for start, end in between(list(_CLAUSE_END.finditer(self.text, *sentence)), *sentence):
            clause = self.text[start:end]
            if WORD.search(clause):
                opening = re.match(
                    rf"\s*((then|also|and|now|first|finally),? )*(?!i\b|we\b)({words.verbs}) (?!(is|are|=) )",
                    clause,
                    re.I,
                )
                joined = re.search(
                    rf"(,|:|\band|\bthen) (?!(i|we|is|are|which|who|what|whether|how|do|does)\b)"
                    rf"({words.verbs}) (me|the|a|an|it|them)\b",
                    clause,
                    re.I,
                )
                states = phrase(words.statement).search(clause) and not phrase(words.request).search(clause)
                yield Clause(
                    start,
                    end,
                    sentence,
                    bool(opening or joined or not states or (asks and end == sentence[1])),
                )

    def clause_at(self, position: int) -> Clause:
        return next((clause for clause in self.clauses if position < clause.end), self.clauses[-1])

    def quote(self, start: int, end: int) -> str:
        return " ".join(self.original[start:end].split()).strip(" ,;:-*•")

    def names_file(self, start: int, end: int) -> bool:
        return any(start <= low < end for low, _ in self._files)

    def mark(self, start: int, end: int) -> None:
        self._read[start:end] = b"\1" * (end - start)

    def mark_match(self, match: re.Match[str], but: list[Span] | None = None) -> None:
        """Mark a match as read, apart from its gaps."""
        skipped = sorted([*captured(match, "gap", "list"), *(but or [])])
        starts, ends = (
            [match.start(), *(span[1] for span in skipped)],
            [*(span[0] for span in skipped), match.end()],
        )
        for start, end in zip(starts, ends, strict=True):
            self.mark(start, max(start, end))

    def is_read(self, start: int, end: int) -> bool:
        return all(self._read[i] for i in range(start, end) if self.text[i].isalnum())

    def any_read(self, start: int, end: int) -> bool:
        return any(self._read[start:end])

    def matches(self, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        """Matches within one sentence, except those that the words before them negate."""
        for sentence in dict.fromkeys(clause.sentence for clause in self.clauses):
            for match in pattern.finditer(self.text, *sentence):
                if match[0] and not self._is_negated(match):
                    yield match

    def _is_negated(self, match: re.Match[str]) -> bool:
        clause = self.clause_at(match.start())
        start = max(clause.start, *(self.text.rfind(mark, 0, match.start()) for mark in ",:)"))
        reach = [(start, match.start()), *captured(match, "gap")]
        negations = (
            found for span in reach for found in phrase(vocabulary().negation).finditer(self.text, *span)
        )
        return any(not self.is_read(*found.span()) for found in negations)


def between(breaks: list[re.Match[str]], start: int, end: int) -> list[Span]:
    return list(
        zip([start, *(mark.end() for mark in breaks)], [*(mark.start() for mark in breaks), end], strict=True)
    )
