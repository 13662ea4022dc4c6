"""Merge a recipe with the recipes that it includes."""

from typing import Any

from agentflow.model.recipe import Reading, Recipe


def flatten(recipe: Recipe, recipes: dict[str, Recipe]) -> Recipe:
    """Steps, slots and words add up. Cues do not: they say when this very recipe is meant."""
    if not recipe.include:
        return recipe
    parts = [*(flatten(recipes[name], recipes) for name in recipe.include), recipe]
    readings = [part.reading for part in parts]
    steps = [
        step.model_copy(
            update={"inputs": {port: recipe.wire.get(ref, ref) for port, ref in step.inputs.items()}}
        )
        for part in parts
        for step in part.steps
    ]
    reading = Reading(
        cues=recipe.reading.cues,
        weak_cues=recipe.reading.weak_cues,
        priority=recipe.reading.priority,
        main=recipe.reading.main,
        slots=_merged(readings, "slots"),
        **{
            field: _joined(readings, field)
            for field in ("excludes", "requests", "words", "not_columns", "harmless", "beyond")
        },
    )
    merged = {
        "include": _joined(parts, "include"),
        "inputs": {name: port for name, port in _merged(parts, "inputs").items() if name not in recipe.wire},
        "params": _merged(parts, "params"),
        "swaps": _merged(parts, "swaps"),
        "assumptions": _joined(parts, "assumptions"),
    }
    return recipe.model_copy(update=merged | {"steps": steps, "reading": reading})


def _merged(parts: list[Any], field: str) -> dict[str, Any]:
    return {key: value for part in parts for key, value in getattr(part, field).items()}


def _joined(parts: list[Any], field: str) -> Any:
    return [item for part in parts for item in getattr(part, field)]
