"""Check the names in a plan, and put each step after those that it reads from."""

import graphlib
from collections import Counter

from agentflow.model.base import is_name
from agentflow.model.custom import CUSTOM
from agentflow.model.errors import suggest
from agentflow.model.facts import SAMPLES
from agentflow.model.plan import Step
from agentflow.passes.draft import Draft

NAME_HINT = "Use up to 32 lower-case letters, digits and single underscores, starting with a letter."
RESERVED_STEPS = ("all", "checksums", "summary")


def check_names(draft: Draft) -> None:
    for name in draft.plan.inputs:
        if not is_name(name):
            draft.fault("bad-name", f"inputs.{name}", "This is not a valid name.", NAME_HINT)
    per_sample = [name for name, item in draft.inputs.items() if item.sheet]
    if per_sample and SAMPLES in draft.plan.inputs:
        draft.fault(
            "bad-name",
            f"inputs.{SAMPLES}",
            "This name is taken by the sample sheet.",
            f"Give the table as `sheet` of {per_sample[0]}.",
        )
    for step_id, count in Counter(step.id for step in draft.plan.steps).items():
        if count > 1:
            draft.fault("duplicate-step", f"steps.{step_id}", f"{count} steps have this id.")
        if not is_name(step_id):
            draft.fault("bad-name", f"steps.{step_id}", "This is not a valid id.", NAME_HINT)
        if step_id in RESERVED_STEPS:
            draft.fault("bad-name", f"steps.{step_id}", "This id is taken by a rule that every project has.")
    for step in draft.plan.steps:
        if (step.tool == CUSTOM) != bool(step.custom):
            message = f"A step has the field `custom` if, and only if, its tool is {CUSTOM}."
            draft.fault("malformed", f"steps.{step.id}.custom", message)
        elif step.tool not in (*draft.catalog.tools, CUSTOM):
            hint = suggest(step.tool, [*draft.catalog.recipes, *draft.catalog.tools])
            draft.fault(
                "unknown-tool", f"steps.{step.id}.tool", f"There is no tool or recipe {step.tool!r}.", hint
            )


def order_steps(draft: Draft) -> None:
    ids = {step.id for step in draft.plan.steps}
    needs = {step.id: [source for source in _sources(step) if source in ids] for step in draft.plan.steps}
    try:
        graphlib.TopologicalSorter(needs).prepare()
    except graphlib.CycleError:
        _report_cycles(draft, needs)
        return
    # Depth first from the plan's own order, so that a plan that is in order stays as it is.
    ordered: dict[str, None] = {}

    def place(step_id: str) -> None:
        if step_id not in ordered:
            for source in needs[step_id]:
                place(source)
            ordered[step_id] = None

    for step_id in needs:
        place(step_id)
    rank = {step_id: position for position, step_id in enumerate(ordered)}
    draft.update(steps=sorted(draft.plan.steps, key=lambda step: rank[step.id]))


def _sources(step: Step) -> list[str]:
    return [ref.partition(".")[0] for ref in step.inputs.values() if "." in ref]


def _report_cycles(draft: Draft, needs: dict[str, list[str]]) -> None:
    import networkx

    graph: networkx.DiGraph[str] = networkx.DiGraph(
        (step, source) for step in needs for source in needs[step]
    )
    for members in sorted(map(sorted, networkx.strongly_connected_components(graph))):
        if len(members) > 1 or members[0] in needs[members[0]]:
            message = f"These steps need their own output: {', '.join(members)}."
            draft.fault("cycle", f"steps.{members[0]}", message, "Wire one of them to an earlier step.")
