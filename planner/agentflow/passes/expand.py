"""Replace each use of a recipe with its steps, so that a stored plan never changes with the recipes."""

from typing import Any

from agentflow.catalog import needed_params
from agentflow.model.errors import suggest
from agentflow.model.plan import Params, Step
from agentflow.model.recipe import Recipe
from agentflow.passes.draft import Draft, unique


def expand_recipes(draft: Draft) -> None:
    recipes = draft.catalog.recipes
    taken = {step.id for step in draft.plan.steps if step.tool not in recipes}
    steps: list[Step] = []
    renamed: dict[str, str] = {}
    assumptions = list(draft.plan.assumptions)
    # The uses' own wiring is renamed first, as an inner step may take the id of a use.
    expansions = {}
    for position, use in enumerate(draft.plan.steps):
        if recipe := recipes.get(use.tool):
            _check_use(draft, use, recipe)
            expansions[position] = _chosen_steps(use, recipe, taken)
            renamed |= _offered_names(draft, use, expansions[position])
            assumptions += recipe.assumptions
    for position, use in enumerate(draft.plan.steps):
        wiring = {port: renamed.get(ref, ref) for port, ref in use.inputs.items()}
        use = use.model_copy(update={"inputs": wiring})
        steps += _filled(draft, use, expansions[position]) if position in expansions else [use]
    answers = [
        answer.model_copy(update={"by": [renamed.get(ref, ref) for ref in answer.by]})
        for answer in draft.plan.answers
    ]
    draft.update(steps=steps, answers=answers, assumptions=list(dict.fromkeys(assumptions)))


def _check_use(draft: Draft, use: Step, recipe: Recipe) -> None:
    place = f"steps.{use.id}"
    for port in use.inputs:
        if port not in recipe.inputs:
            draft.fault(
                "unknown-port",
                f"{place}.inputs.{port}",
                f"{recipe.name} has no such input.",
                suggest(port, recipe.inputs),
            )
    known = draft.catalog.params(recipe)
    for name in [*use.params, *(name for item in use.each.values() for name in item)]:
        if name not in known:
            draft.fault(
                "unknown-param",
                f"{place}.params.{name}",
                f"{recipe.name} has no such parameter.",
                suggest(name, known),
            )
    for name in recipe.swaps.keys() & use.params.keys():
        if use.params[name] not in known[name].choices:
            draft.fault(
                "bad-value",
                f"{place}.params.{name}",
                "That tool cannot be swapped in.",
                suggest("", known[name].choices),
            )
    if use.per or use.by:
        draft.fault(
            "axis-mismatch", place, "A recipe takes no `per` or `by`.", "Use its tools as steps of their own."
        )


def _chosen_steps(use: Step, recipe: Recipe, taken: set[str]) -> dict[str, Step]:
    """The recipe's steps that this use needs, by their id in the recipe, with new ids and tools."""
    chosen: dict[str, Step] = {}
    for step in recipe.steps:
        if all(use.params.get(name) not in (None, "") for name in needed_params(step.params)):
            swap = use.params.get(step.id)
            tool = swap if swap in recipe.swaps.get(step.id, []) else step.tool
            chosen[step.id] = step.model_copy(update={"id": unique(step.id, taken), "tool": tool})
            taken.add(chosen[step.id].id)
    return chosen


def _offered_names(draft: Draft, use: Step, chosen: dict[str, Step]) -> dict[str, str]:
    """use.name means the last regular step with that name; use.step.name means that very step."""
    names = {}
    for inner, step in chosen.items():
        tool = draft.catalog.tools[step.tool]
        for name in [*tool.outputs, *tool.findings]:
            names[f"{use.id}.{inner}.{name}"] = f"{step.id}.{name}"
            if not needed_params(step.params):
                names[f"{use.id}.{name}"] = f"{step.id}.{name}"
    return names


def _filled(draft: Draft, use: Step, chosen: dict[str, Step]) -> list[Step]:
    recipe = draft.catalog.recipes[use.tool]
    steps = []
    for step in chosen.values():
        inputs = {}
        for port, ref in step.inputs.items():
            source, _, output = ref.partition(".")
            if output:
                inputs[port] = f"{chosen[source].id}.{output}"
            elif ref not in recipe.inputs or ref in use.inputs:
                inputs[port] = use.inputs[ref] if ref in recipe.inputs else ref
        is_open = (
            set()
            if needed_params(step.params)
            else draft.catalog.tools[step.tool].params.keys() - step.params.keys()
        )
        params = _substituted(step.params, use.params) | _only(use.params, is_open)
        each = {item: _only(changes, is_open) for item, changes in use.each.items()}
        update = {"inputs": inputs, "params": params, "each": each if any(each.values()) else step.each}
        steps.append(step.model_copy(update=update))
    return steps


def _only(params: Params, names: set[str]) -> Params:
    return {name: value for name, value in params.items() if name in names}


def _substituted(value: Any, params: Params) -> Any:
    if isinstance(value, dict):
        return {key: _substituted(item, params) for key, item in value.items()}
    if isinstance(value, list):
        return [_substituted(item, params) for item in value]
    return params[value[1:]] if needed_params(value) else value
