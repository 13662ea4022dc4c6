"""Apply the user's --set NAME=VALUE, where NAME is [step.]parameter[.column]."""

from collections.abc import Mapping

from agentflow.catalog import Catalog
from agentflow.model.errors import UsageError, suggest
from agentflow.model.plan import Step
from agentflow.model.tool import Param
from agentflow.passes.custom import custom_tool
from agentflow.passes.draft import Draft

BY_COLUMN = ("scales", "baselines")


def target_of(name: str, step_id: str, params: Mapping[str, Param]) -> tuple[str, str] | None:
    """The parameter, and the column within it, that the name means for this step."""
    for rest in (name.removeprefix(f"{step_id}."), name):
        param, _, column = rest.partition(".")
        if param in params and bool(column) == (params[param].type in BY_COLUMN):
            return param, column
    return None


def params_of(step: Step, catalog: Catalog) -> dict[str, Param]:
    if step.custom:
        return custom_tool(step, step.custom, {}).params
    entry = catalog.entry(step.tool)
    return catalog.params(entry) if entry else {}


def apply_overrides(draft: Draft) -> None:
    draft.update(steps=[_overridden(draft, step) for step in draft.plan.steps])


def _overridden(draft: Draft, step: Step) -> Step:
    known = params_of(step, draft.catalog)
    params = dict(step.params)
    for name, value in draft.overrides.items():
        if target := target_of(name, step.id, known):
            param, column = target
            before = params.get(param)
            params[param] = (
                (before if isinstance(before, dict) else {}) | {column: value} if column else value
            )
            draft.used_overrides.add(name)
            if any(param in item for item in step.each.values()):
                draft.fault(
                    "set-conflict", f"steps.{step.id}.each", f"The user set {param}, so it cannot vary."
                )
    return step.model_copy(update={"params": params})


def check_overrides_used(draft: Draft) -> None:
    all_known = all(step.custom or step.tool in draft.catalog.tools for step in draft.plan.steps)
    for name in draft.overrides:
        if name not in draft.used_overrides and all_known:
            known = dict.fromkeys(
                param for step in draft.plan.steps for param in params_of(step, draft.catalog)
            )
            raise UsageError(f"--set {name}: no step has this parameter. {suggest(name, known)}")
