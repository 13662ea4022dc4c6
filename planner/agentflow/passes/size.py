"""Estimate how long each step runs, and let short ones share a cluster job.

Queue waits and polling cost more than a short step. But a failed group loses all its outputs,
so a step that takes long never shares a job.
"""

from collections import Counter

from agentflow.model.types import Scope
from agentflow.model.workflow import Rule
from agentflow.passes.draft import Draft

SHORT_MINUTES = 10
SMALL_INPUT_BYTES = 2e9
# A sample's lanes run side by side in its job, which must still fit on one node.
MAX_LANES = 4
# So must the steps of a group that do not wait for each other.
MAX_GROUP_STEPS = 8


def has_small_inputs(draft: Draft) -> bool:
    return sum(item.bytes for item in draft.inputs.values()) < SMALL_INPUT_BYTES


def estimate_minutes(draft: Draft) -> dict[str, float]:
    """For one job of each step: the part of its time formula that grows with its input."""
    sheet = next((item.sheet for item in draft.inputs.values() if item.sheet), None)
    members = (
        {"unit": len(sheet.rows), "sample": len(sheet.samples), "pair": len(sheet.samples)} if sheet else {}
    )
    total_gb = {name: item.bytes / 1e9 for name, item in draft.inputs.items()}
    minutes = {}
    for rule in draft.rules:
        jobs = members.get(rule.scope.axis, 1)
        # What comes once is read whole by every job; the rest is shared out among them.
        gb = {
            port: total_gb.get(value.ref, 0) / (1 if value.scope.axis == "all" else jobs)
            for port, value in rule.inputs.items()
        }
        formula = rule.tool.resources.runtime
        read = gb.get(formula.of, 0) if formula.of else sum(gb.values())
        minutes[rule.id] = formula.per_gb * read
        total_gb |= {
            value.ref: rule.tool.outputs[name].size * read * jobs for name, value in rule.outputs.items()
        }
    return minutes


def group_short_steps(draft: Draft) -> dict[str, str]:
    """A group is named after its first step."""
    minutes = estimate_minutes(draft)
    by_id = {rule.id: rule for rule in draft.rules}
    sheet = next((item.sheet for item in draft.inputs.values() if item.sheet), None)
    lanes = max(Counter(row["sample"] for row in sheet.rows).values()) if sheet else 1
    group_of: dict[str, str] = {}
    # For each step, the groups that it waits for, directly or not.
    waits_for: dict[str, set[str]] = {}
    for rule in draft.rules:
        makers = rule.makers
        group_of[rule.id] = rule.id
        for maker in makers:
            group = group_of[maker]
            steps = [step for step in group_of if group_of[step] == group]
            # Joining must not make the group wait for anything new, least of all for itself.
            adds_no_wait = all(group_of[other] in (group, *waits_for[group]) for other in makers)
            is_short = sum(minutes[step] for step in (*steps, rule.id)) < SHORT_MINUTES
            if (
                adds_no_wait
                and is_short
                and len(steps) < MAX_GROUP_STEPS
                and _can_share(by_id[maker], rule, lanes, has_small_inputs(draft))
            ):
                group_of[rule.id] = group
                break
        waits_for[rule.id] = {
            found for maker in makers for found in (group_of[maker], *waits_for[group_of[maker]])
        }
    sizes = Counter(group_of.values())
    return {step: group for step, group in group_of.items() if sizes[group] > 1}


def _can_share(first: Rule, then: Rule, lanes: int, is_small: bool) -> bool:
    if any(rule.tool.resources.is_local(is_small) or rule.tool.resources.gpus for rule in (first, then)):
        return False
    # A check must not wait for what the next step needs, and that step is sized by the check's output.
    if first.tool.resources.first or then.tool.resources.first:
        return False
    merges_lanes = (first.scope, then.scope) == (Scope("unit"), Scope("sample")) and lanes <= MAX_LANES
    return first.scope == then.scope or merges_lanes
