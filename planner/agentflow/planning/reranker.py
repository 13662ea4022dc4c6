"""Choose the few tools and recipes that a question is about."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from agentflow.catalog import Catalog
from agentflow.model.facts import Input
from agentflow.model.recipe import Recipe
from agentflow.model.tool import Port, Tool
from agentflow.model.types import DataType
from agentflow.passes.complete import find_glue, output_type
from agentflow.planning import embedding

Entry = Tool | Recipe
# Below both, neither the words nor the meaning of the question point at anything.
SURE_WORDS = 4.0
SURE_SIMILARITY = 0.35
WORDS_ONLY = "The embedding model could not be fetched, so tools were ranked by words alone."
_COMMON = frozenset(
    [
        "a",
        "an",
        "and",
        "are",
        "as",
        "at",
        "by",
        "each",
        "for",
        "from",
        "in",
        "is",
        "it",
        "of",
        "on",
        "or",
        "that",
        "the",
        "to",
        "with",
    ]
)


@dataclass(frozen=True)
class Ranking:
    entries: list[Entry]
    is_sure: bool
    note: str = ""


def usable(catalog: Catalog, inputs: Iterable[Input]) -> list[Entry]:
    """The entries whose inputs these files can supply, directly or through other tools."""
    types = _types(inputs)
    found: dict[str, Entry] = {}
    waiting: list[Entry] = [
        *catalog.recipes.values(),
        *(tool for tool in catalog.tools.values() if not tool.glue),
    ]
    while ready := [
        entry for entry in waiting if entry.name not in found and not _unsupplied(entry, types, catalog)
    ]:
        found |= {entry.name: entry for entry in ready}
        made = (output_type(output, None) for entry in ready for output in catalog.outputs(entry).values())
        types = list({str(item): item for item in [*types, *made]}.values())
    return [entry for entry in waiting if entry.name in found]


def _types(inputs: Iterable[Input]) -> list[DataType]:
    return [
        kind for item in inputs for kind in [item.facts.type, *[DataType(kind="table")] * bool(item.sheet)]
    ]


def _unsupplied(entry: Entry, types: list[DataType], catalog: Catalog) -> list[Port]:
    # A fact that can be waived, or is wrong, is for the passes to explain.
    ports = (port.model_copy(update={"facts": {}}) for port in catalog.ports(entry) if not port.optional)
    return [port for port in ports if all(find_glue(item, port, catalog) is None for item in types)]


def _words(text: str) -> list[str]:
    words = re.findall(r"[^\W_]+", text.lower())
    return [re.sub(r"(?<=...)(ing|ed|es|s|e)$", "", word) for word in words if word not in _COMMON]


def _bm25(query: str, texts: list[str]) -> list[float]:
    documents = [Counter(_words(text)) for text in texts]
    spread = Counter(word for document in documents for word in document)
    average = sum(document.total() for document in documents) / len(documents)
    wanted = sorted(set(_words(query)))
    weights = {
        word: math.log(1 + (len(documents) - spread[word] + 0.5) / (spread[word] + 0.5)) for word in wanted
    }
    return [
        sum(
            weights[word] * 2.2 * document[word] / (document[word] + 0.3 + 0.9 * document.total() / average)
            for word in wanted
        )
        for document in documents
    ]


def rank(question: str, entries: Sequence[Entry]) -> Ranking:
    if not entries:
        return Ranking([], True)
    texts = [
        f"{entry.name.replace('_', ' ')}. {entry.summary} {', '.join(entry.aliases)}" for entry in entries
    ]
    by_words = _bm25(question, texts)
    by_meaning = embedding.similarities(question, texts)
    scores = [score / max(max(by_words), SURE_WORDS) for score in by_words]
    if by_meaning:
        scores = [score + 2 * similarity for score, similarity in zip(scores, by_meaning, strict=True)]
    order = sorted(range(len(entries)), key=lambda position: -round(scores[position], 3))
    is_sure = max(by_words) >= SURE_WORDS and max(by_meaning or [1]) >= SURE_SIMILARITY
    return Ranking([entries[position] for position in order], is_sure, "" if by_meaning else WORDS_ONLY)


def with_producers(
    winners: list[Entry], ranked: list[Entry], inputs: Iterable[Input], catalog: Catalog
) -> list[Entry]:
    """Add the best-ranked maker of each input that the files and the winners cannot supply."""
    shown, given = list(winners), _types(inputs)

    def made_by(entries: Iterable[Entry]) -> list[DataType]:
        return [output_type(output, None) for entry in entries for output in catalog.outputs(entry).values()]

    for entry in shown:  # Producers join the list, and get their own producers in turn.
        for port in _unsupplied(
            entry, given + made_by(other for other in shown if other is not entry), catalog
        ):
            makers = (
                other
                for other in ranked
                if other not in shown
                and any(find_glue(made, port, catalog) is not None for made in made_by([other]))
            )
            shown += filter(None, [next(makers, None)])
    return shown
