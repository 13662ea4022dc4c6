"""From a plan to a workflow. Each pass adds the faults that it finds, so all are reported at once."""

from collections.abc import Mapping

from agentflow.catalog import Catalog
from agentflow.model.errors import InvalidPlan
from agentflow.model.facts import Input
from agentflow.model.plan import Plan
from agentflow.model.workflow import Workflow
from agentflow.passes.check import (
    check_answers,
    check_scripts,
    check_sheet,
    keep_used_inputs,
    temporary_outputs,
)
from agentflow.passes.draft import Draft
from agentflow.passes.expand import expand_recipes
from agentflow.passes.order import check_names, order_steps
from agentflow.passes.overrides import apply_overrides, check_overrides_used
from agentflow.passes.prechecks import run_prechecks
from agentflow.passes.resolve import resolve_steps
from agentflow.passes.size import group_short_steps, has_small_inputs

PASSES = [
    apply_overrides,  # on recipes' parameters
    expand_recipes,
    apply_overrides,  # on the steps that came out of them
    check_overrides_used,
    check_names,
    order_steps,
    resolve_steps,
    check_scripts,
    check_answers,
    keep_used_inputs,
    check_sheet,
    run_prechecks,
]


def compile_plan(
    plan: Plan,
    inputs: dict[str, Input],
    catalog: Catalog,
    overrides: Mapping[str, str] | None = None,
    has_scripts: bool = True,
) -> Workflow:
    draft = Draft(plan, dict(inputs), catalog, dict(overrides or {}), has_scripts)
    for apply in PASSES:
        apply(draft)
    if draft.faults:
        raise InvalidPlan(draft.faults)
    return Workflow(
        draft.plan,
        draft.inputs,
        draft.rules,
        group_by=draft.by.get("group"),
        control_by=draft.by.get("pair"),
        temporary=temporary_outputs(draft),
        groups=group_short_steps(draft),
        has_small_inputs=has_small_inputs(draft),
    )
