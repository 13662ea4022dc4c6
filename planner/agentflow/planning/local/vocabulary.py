"""The shared vocabulary, and the small pattern language that recipes are written in."""

import re
from functools import cache

from agentflow.catalog import load_yaml
from agentflow.model.base import Model
from agentflow.settings import bundled

# Up to four words that a pattern passes over without reading them.
_GAP = r"(?:[^\s,;:.?!]+(?:\.\w+)*\s+){0,4}?"
# Spaces inside a lookbehind or a character class are literal.
_LITERAL = re.compile(r"(\(\?<[!=][^)]*\)|\[[^\]]*\])")
# Between two words there must be a space or a hyphen; around a sign there need not be.
_SPACE = r"[\s-]*+(?!(?<=\w)\w)"
_EDGE = r"(?!(?<=\w)\w)"
DIGITS = r"(?<![\d.])(?:\d*\.)?\d+(?:e-?\d+)?(?!\d|[.,]\d)"
PERCENT = r"(?:\s*(?:%|per ?cent))?"


class Vocabulary(Model):
    classes: dict[str, str]
    synonyms: list[list[str]]
    numbers: dict[str, int]
    statement: str
    request: str
    verbs: str
    negation: str
    restriction: str
    anaphor: str
    filler: str
    column_words: list[str]

    def synonyms_of(self, word: str) -> list[str]:
        return next((group for group in self.synonyms if word.casefold() in map(str.casefold, group)), [])


@cache
def vocabulary() -> Vocabulary:
    return Vocabulary(**load_yaml(bundled("rule_templates", "vocabulary.yaml")))


@cache
def filler_words() -> frozenset[str]:
    return frozenset(vocabulary().filler.split())


def number_pattern() -> str:
    return rf"(?:{DIGITS}|\b(?:{'|'.join(vocabulary().numbers)})\b){PERCENT}"


def _with_classes(pattern: str) -> str:
    classes = vocabulary().classes
    return re.sub(
        r"<(\w+)>", lambda m: f"(?:{_with_classes(classes[m[1]])})" if m[1] in classes else m[0], pattern
    )


def compile_pattern(pattern: str, captures: dict[str, str] | None = None) -> re.Pattern[str]:
    """`captures` gives the expression for each placeholder, such as <column>; a gap is written ~."""
    pieces = _LITERAL.split(_with_classes(pattern))
    pieces[::2] = [
        piece.replace("~ ", "<gap>").replace(" ~)", " <gap>)").replace(" ", _SPACE) for piece in pieces[::2]
    ]
    known = {"gap": _GAP} | (captures or {})
    expression = re.sub(
        r"<(\w+)>",
        lambda m: f"(?P<{m[1]}__{m.start()}>{known[m[1]]})" if m[1] in known else m[0],
        "".join(pieces),
    )
    return re.compile(f"{_EDGE}(?:{expression}){_EDGE}", re.IGNORECASE)


@cache
def phrase(pattern: str) -> re.Pattern[str]:
    return compile_pattern(pattern)


def captured(match: re.Match[str], *placeholders: str) -> list[tuple[int, int]]:
    """The stretches that these placeholders matched."""
    names = (
        name for name, text in match.groupdict().items() if text and name.partition("__")[0] in placeholders
    )
    return [match.span(name) for name in names]


def in_class(name: str | None, text: str) -> bool:
    """Whether the text has a word of the class; underscores and dots part words, as in column names."""
    return bool(name and phrase(f"<{name}>").search(re.sub(r"[_.:]", " ", text)))
