"""Where a question speaks of the columns and levels of its tables, and what it says their codes mean."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from agentflow.model.facts import Column
from agentflow.planning.local.text import WORD, Text
from agentflow.planning.local.vocabulary import filler_words, in_class, vocabulary

MAX_COLUMNS = 2000
MAX_NAMED_IDENTIFIERS = 300
_TOO_COMMON = ("yes", "no", "i", "true", "false", "none")
_MEANS = r"\s*(?:=|:|->|\b(?:is for|is|are|means?|for|if|when|indicates?|denotes?|marks?|stands for)\b)\s*"
_LABEL = r"(?P<label>[^\W\d][\w' -]*?)"
_LABEL_END = r"(?=\s*(?:[,;./()]|$|(?:(?:and|or|while|but|with)\s+)?\d|and (?:[\w.]+ (?:is|are|=)|§)))"


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    column: str
    level: str | None = None


class Mentions:
    def __init__(self, text: Text, columns: list[Column]) -> None:
        self._text = text
        self.columns = {column.name: column for column in columns[:MAX_COLUMNS]}
        self.labels: dict[str, dict[str, str]] = {}
        self._words = {word.casefold() for word in re.findall(r"[^\W_]+", text.text)}
        found = [item for column in self.columns.values() for item in self._column_mentions(column)]
        self.all = _longest(found)
        self._read_codings()
        found += self._defined_names()
        found += [item for column in self.columns.values() for item in self._level_mentions(column, found)]
        self.all = _longest(found)

    def within(self, start: int, end: int) -> list[Mention]:
        return [mention for mention in self.all if start <= mention.start and mention.end <= end]

    def of_prefix(self, column: str) -> list[tuple[int, int]]:
        """Where the question names what the column's name starts with: OS or "overall survival" for os_months."""
        prefix = "".join(name_parts(column)[:1]).upper()
        return list(self._find_name(prefix)) if vocabulary().synonyms_of(prefix) else []

    def _find(self, spelling: str, exact_case: bool = False) -> Iterator[tuple[int, int]]:
        flags = 0 if exact_case else re.IGNORECASE
        return (
            match.span()
            for match in re.finditer(rf"(?<![\w.'])(?:{spelling})(?![\w']|\.\w)", self._text.text, flags)
        )

    def _find_name(self, name: str) -> Iterator[tuple[int, int]]:
        """A name as it is, with other separators, or as a synonym. Short names must match in case."""
        for spelling in dict.fromkeys([name, *vocabulary().synonyms_of(name)]):
            parts = re.findall(r"[^\W_]+", spelling)
            if parts and (parts[0].casefold() in self._words or "".join(parts).casefold() in self._words):
                short = len(spelling) < 3 or (spelling.isupper() and spelling.lower() in filler_words())
                capitals = f"|{spelling.upper()}" if len(spelling) == 2 and spelling.isalpha() else ""
                yield from self._find(re.escape(spelling) + capitals, exact_case=short)
                if len(parts) > 1 and spelling[-1] not in "+-":
                    yield from self._find("[ ._-]?".join(parts) + "s?")

    def _column_mentions(self, column: Column) -> Iterator[Mention]:
        spans = list(self._find_name(column.name))
        parts = name_parts(column.name)
        if (
            len(parts) == 1
            and len(column.name) > 2
            and (plural := {f"{parts[0]}s", f"{parts[0]}es"} & self._words - filler_words())
        ):
            spans += self._find("|".join(plural))
        if len(parts) > 1 and len(self.columns) < 300:
            # Abbreviated names: ph.karno is the physician's Karnofsky score.
            if any(len(part) > 3 and any(word.startswith(part) for word in self._words) for part in parts):
                spans += self._find(r"[ -]".join(part + r"[a-z]*(?:'s)?" * (len(part) > 1) for part in parts))
            shared = Counter(part for name in self.columns for part in set(name_parts(name)))
            for part in parts:
                if shared[part] == 1 and len(part) > 2 and part in self._words and part not in filler_words():
                    spans += self._find(part.upper(), exact_case=True)
                    # age_dx is the age, but ph.karno is not the pH.
                    spans += (
                        self._find(part) if part == parts[0] and part in vocabulary().column_words else []
                    )
        return (Mention(*span, column.name) for span in spans)

    def _defined_names(self) -> Iterator[Mention]:
        """ "tsize is tumour size" and "tumour size (tsize)" both give the column a second name."""
        text = self._text.text
        for mention in self.all:
            after = re.compile(
                r" (?:is|are|=|holds|gives) (?:the )?([a-z]+(?: [a-z]+){0,3}?)(?: in \w+)?(?=[,;.)]| and |$)",
                re.I,
            )
            if (definition := after.match(text, mention.end)) and definition[1].lower() not in filler_words():
                for span in self._find(re.escape(definition[1])):
                    if not self._text.clause_at(mention.start).is_request and span[0] > definition.end():
                        yield Mention(*span, mention.column)
            gloss = re.search(r"((?:[a-z'-]+ ){1,5})\((?:column )?\s*$", text[: mention.start], re.IGNORECASE)
            if gloss and re.match(r"\s*[),;]", text[mention.end :]):
                words = list(WORD.finditer(text, *gloss.span(1)))
                stops = [i for i, word in enumerate(words) if _ends_a_name(word[0].lower())]
                if named := words[max(stops, default=-1) + 1 :]:
                    yield Mention(named[0].start(), mention.end, mention.column)
                    name = re.escape(text[named[0].start() : named[-1].end()])
                    yield from (Mention(*span, mention.column) for span in self._find(name))

    def _read_codings(self) -> None:
        """Codings such as "status 1 = censored, 2 = dead" belong to the last column named that has the code."""
        text = self._text.text
        codes = {
            level
            for column in self.columns.values()
            for level in column.levels
            if level.casefold() in self._words
        }
        any_code = "|".join(map(re.escape, sorted(codes, key=len, reverse=True))) or "(?!)"
        code = rf"(?<![\w./])(?P<code>{any_code})(?!\w|[./]\d)"
        forms = [
            code + _MEANS + _LABEL + _LABEL_END,
            r"(?P<label>\b[^\W\d][\w-]*)\s*(?:=|\bis coded(?: as)?|\bcoded(?: as)?|\()\s*" + code,
            code + r" (?P<label>[a-z]+)(?=\s*(?:[,;/)]|and \d))",
        ]
        for form, is_bare in zip(forms, (False, False, True), strict=True):
            for match in re.finditer(form, text):
                label = re.sub(r"^(the|a|an) ", "", match["label"].strip())
                is_column = any(
                    m.start == match.start("label") and m.end == match.end("label") for m in self.all
                )
                if self._text.any_read(*match.span()) or (is_column and form is forms[1]):
                    continue
                known = (
                    vocabulary().synonyms_of(label) or in_class("event", label) or in_class("no_event", label)
                )
                if (
                    (column := self._coded_column(match))
                    and (known or not is_bare)
                    and _is_label(label, match["code"])
                ):
                    self.labels.setdefault(column, {})[match["code"]] = label
                    self._text.mark(*match.span())

    def _coded_column(self, match: re.Match[str]) -> str | None:
        having = [name for name, column in self.columns.items() if match["code"] in column.levels]
        before = self.within(self._text.clause_at(match.start()).sentence[0], match.start("code"))
        # A column named inside an earlier label, as in "1 = death", is not being coded.
        named = [mention for mention in before if not self._text.is_read(mention.start, mention.end)]
        if named and named[-1].column in having:
            return named[-1].column
        return having[0] if len(having) == 1 else None

    def _level_mentions(self, column: Column, found: list[Mention]) -> Iterator[Mention]:
        own = [mention for mention in found if mention.column == column.name and mention.level is None]
        identifiers = column.identifiers if len(column.identifiers) <= MAX_NAMED_IDENTIFIERS else ()
        for level in column.levels or identifiers:
            after_name = re.compile(rf"s?\s*(?:==?|is)?\s*{re.escape(level)}(?!\w|\.\d)")
            for mention in own:
                if match := after_name.match(self._text.text, mention.end):
                    yield Mention(mention.start, match.end(), column.name, level)
            label = self.labels.get(column.name, {}).get(level, "")
            for name in (level, label):
                if re.search(r"[^\W\d]", name) and name.lower() not in _TOO_COMMON and name != "a":
                    spans = [
                        *self._find_name(name),
                        *self._find(re.escape(name) + "s" if len(name) > 3 else "(?!)"),
                    ]
                    yield from (
                        Mention(*span, column.name, level) for span in spans if self._is_a_name(*span)
                    )

    def _is_a_name(self, start: int, end: int) -> bool:
        """A is a level, unless it opens a sentence."""
        opens = not self._text.text[self._text.clause_at(start).sentence[0] : start].strip()
        return not (opens and re.match(r"A (?!is |vs|versus|and |=)", self._text.text[start:]))


def _is_label(label: str, code: str) -> bool:
    """ "treated is compared with control" says nothing about what the level means."""
    words = label.lower().split()
    is_role = re.search(r"reference|baseline|comparator", label, re.IGNORECASE)
    if is_role or (label.lower() in ("control", "our control", "events") and not code[0].isdigit()):
        return False
    return len(words) <= 8 and (
        code[0].isdigit() or not (words[0].endswith(("ed", "er")) or words[0] in filler_words())
    )


def _ends_a_name(word: str) -> bool:
    verbs = vocabulary().verbs.split("|")
    return word != "of" and (
        word in filler_words() - {"status", "score", "level"}
        or word in verbs
        or word in ("does", "versus", "vs")
    )


def name_parts(name: str) -> list[str]:
    return [part.lower() for part in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", name)]


def _longest(mentions: list[Mention]) -> list[Mention]:
    """Of overlapping mentions the longest; one stretch may still mean several things."""
    kept: list[Mention] = []
    for mention in sorted(dict.fromkeys(mentions), key=lambda item: item.start - item.end):
        overlapping = [other for other in kept if mention.start < other.end and other.start < mention.end]
        if all((other.start, other.end) == (mention.start, mention.end) for other in overlapping):
            kept.append(mention)
    return sorted(kept, key=lambda mention: mention.start)
