"""Give each of a recipe's inputs one of the user's files."""

import itertools
from collections.abc import Mapping

from agentflow.inputs.discover import Question
from agentflow.model.errors import Ask, DecisionNeeded, UsageError, suggest
from agentflow.model.facts import Input
from agentflow.model.recipe import Recipe
from agentflow.passes.complete import fits


def missing_kinds(recipe: Recipe, question: Question) -> list[str]:
    kinds = [item.facts.type.kind for item in question.inputs.values()]
    missing = []
    for name, port in recipe.inputs.items():
        if port.kind in kinds:
            kinds.remove(port.kind)
        elif not port.optional:
            missing.append(name if name == port.kind else f"{name} ({port.kind})")
    return missing


def suits(recipe: Recipe, question: Question) -> bool:
    """Whether the files are what the recipe wants, facts included."""
    types = [item.facts.type for item in question.inputs.values()]
    required = (port for port in recipe.inputs.values() if not port.optional)
    return not missing_kinds(recipe, question) and all(
        any(fits(given, port) for given in types) for port in required
    )


def assign_files(recipe: Recipe, question: Question, overrides: Mapping[str, str]) -> dict[str, str]:
    options: list[list[str | None]] = []
    for port_name, port in recipe.inputs.items():
        names = [name for name, item in question.inputs.items() if item.facts.type.kind == port.kind]
        if port_name in overrides:
            chosen = [
                name for name in names if overrides[port_name] in (name, question.inputs[name].listed_as)
            ]
            if not chosen:
                raise UsageError(
                    f"--set {port_name}: there is no such file. {suggest(overrides[port_name], names)}"
                )
            options.append([*chosen])
        else:
            options.append([*names, *[None] * port.optional])
    wirings = [
        {port: name for port, name in zip(recipe.inputs, names, strict=True) if name}
        for names in itertools.product(*options)
        if len(set(filter(None, names))) == len(list(filter(None, names)))
    ]
    if not wirings:
        raise UsageError("--set gives one file two roles.")
    scores = [_score(recipe, wiring, question) for wiring in wirings]
    best = [wiring for wiring, score in zip(wirings, scores, strict=True) if score == max(scores)]
    for port_name in recipe.inputs:
        if len(names := list(dict.fromkeys(wiring[port_name] for wiring in best if port_name in wiring))) > 1:
            files = [question.inputs[name].listed_as for name in names]
            raise DecisionNeeded([Ask(port_name, f"Which file is the {port_name}?", files)])
    return best[0]


def _score(recipe: Recipe, wiring: dict[str, str], question: Question) -> tuple[int, ...]:
    inputs = {port: question.inputs[name] for port, name in wiring.items()}
    tables = [item for item in inputs.values() if item.facts.table]
    linked = sum(_shares_names(a, b) for a, b in itertools.pairwise(tables))
    optional_tables = sum(recipe.inputs[port].optional and item in tables for port, item in inputs.items())
    fitting = sum(fits(item.facts.type, recipe.inputs[port]) for port, item in inputs.items())
    # An optional table is used only if it describes the samples of the first one.
    numbers = (
        sum(column.type != "text" and not column.levels for column in tables[0].facts.table.columns)
        if linked and tables[0].facts.table
        else 0
    )
    return linked - optional_tables, linked, fitting, numbers


def _shares_names(data: Input, sheet: Input) -> bool:
    assert data.facts.table and sheet.facts.table
    names = [*data.facts.table.names[1:50], *data.facts.table.columns[0].identifiers[:50]]
    listed = [name for column in sheet.facts.table.columns for name in column.identifiers[:2000]]
    return (
        sum(
            any(name in other or other in name for other in listed if len(other) > 1 or other == name)
            for name in names
        )
        > 1
    )
