"""Checks on the plan as a whole."""

from agentflow.model.facts import SAMPLES
from agentflow.passes.custom import script_faults, test_faults
from agentflow.passes.draft import Draft
from agentflow.passes.resolve import explain_missing
from agentflow.runtime.errors import DataError
from agentflow.runtime.samples import Samples


def check_answers(draft: Draft) -> None:
    for position, answer in enumerate(draft.plan.answers):
        for ref in answer.by:
            if explained := explain_missing(draft, ref, findings=True):
                draft.fault("unknown-output", f"answers.{position}.by", *explained)


def check_scripts(draft: Draft) -> None:
    for rule in draft.rules if draft.has_scripts else []:
        if rule.step.custom:
            draft.faults += [*script_faults(rule.id, rule.step.custom), *test_faults(rule, rule.step.custom)]


def keep_used_inputs(draft: Draft) -> None:
    used = {ref for step in draft.plan.steps for ref in step.inputs.values()}
    per_sample = [name for name, item in draft.inputs.items() if item.sheet]
    if SAMPLES in used and not used & set(per_sample):
        used.update(per_sample[-1:])
    if len(used & set(per_sample)) > 1:
        draft.fault(
            "axis-mismatch",
            "inputs",
            f"A plan has one sample sheet, so it can use only one of {', '.join(per_sample)}.",
        )
    unused = [name for name in draft.inputs if name not in used]
    notes = [f"No step reads {_label(draft, name)}." for name in unused]
    draft.inputs = {name: item for name, item in draft.inputs.items() if name in used}
    specs = {name: spec for name, spec in draft.plan.inputs.items() if name in used}
    draft.update(inputs=specs, assumptions=[*draft.plan.assumptions, *notes])


def _label(draft: Draft, name: str) -> str:
    paths = draft.inputs[name].paths
    return paths[0].name if len(paths) == 1 else f"the {len(paths)} files of {name}"


def check_sheet(draft: Draft) -> None:
    """Groups must be complete and controls must exist; the workflow checks the same with the same code."""
    for item in draft.inputs.values():
        if item.sheet and any(draft.by.values()):
            try:
                Samples(item.sheet.rows, draft.by.get("group"), draft.by.get("pair"))
            except DataError as error:
                draft.fault("bad-input", "the sample sheet", str(error))


def temporary_outputs(draft: Draft) -> frozenset[str]:
    """Outputs that their tool calls temporary, that a later step reads, and that nobody asked for."""
    read = {value.ref for rule in draft.rules for value in rule.inputs.values()}
    asked = {ref for answer in draft.plan.answers for ref in answer.by}
    marked = {
        value.ref
        for rule in draft.rules
        for name, value in rule.outputs.items()
        if rule.tool.outputs[name].temporary
    }
    return frozenset((marked & read) - asked)
