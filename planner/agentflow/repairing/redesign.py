"""Ask a model for a patch of the failed subgraph, and hold it to the guards."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace

from agentflow.execution.progress import Failure
from agentflow.model.base import Model
from agentflow.model.custom import Contract, Custom
from agentflow.model.errors import Diagnostic, InvalidPlan, suggest
from agentflow.model.plan import Plan, ProposedStep, Step
from agentflow.model.tool import Tool
from agentflow.model.workflow import Workflow
from agentflow.planning import prompt
from agentflow.planning.conversation import Conversation
from agentflow.planning.replies import ask_until_valid
from agentflow.planning.reranker import rank, usable
from agentflow.planning.scripts import write_scripts
from agentflow.repairing.change import Change, GivenUp, describe_earlier, earlier_changes, is_new
from agentflow.repairing.evidence import describe_failures
from agentflow.repairing.guards import forbidden
from agentflow.repairing.stored import Stored, fingerprints

RANKED_ALTERNATIVES = 3


class Patch(Model):
    # What is changed, and why that mends the failure.
    reason: str = ""
    # Ancestors of the failed step that are its cause.
    blame: list[str] = []
    # Whole steps. One with a known id takes that step's place.
    steps: list[ProposedStep] = []
    # For a replaced tool: the answers' old references, and the new ones.
    answers: dict[str, str] = {}
    give_up: str = ""


def redesign(stored: Stored, failures: Sequence[Failure], conversation: Conversation) -> Change:
    def checked(patch: Patch) -> Change:
        if patch.give_up and not patch.steps:
            raise GivenUp(f"{conversation.model} finds no sound patch: {patch.give_up}")
        return Change(
            apply_patch(stored, failures[0].step, patch), "redesign", patch.reason, conversation.model
        )

    change = ask_until_valid(conversation, "patch", _request(stored, failures), Patch, checked)
    return replace(change, workflow=write_scripts(change.workflow, stored.catalog, conversation))


def apply_patch(stored: Stored, failed: str, patch: Patch) -> Workflow:
    """Raises InvalidPlan with all that is wrong with it."""
    before = stored.workflow
    if faults := list(_out_of_reach(stored, failed, patch)):
        raise InvalidPlan(faults)
    after = stored.compiled(_patched(before.plan, patch), has_scripts=False)
    faults = list(forbidden(before, after))
    feeding = after.upstream(before.downstream([failed]) | set(patch.blame))
    for step in patch.steps:
        if step.id not in feeding:
            faults.append(
                Diagnostic("outside-subgraph", f"steps.{step.id}", "No affected step reads this new one.")
            )
    if fingerprints(before)[failed] in fingerprints(after).values():
        faults.append(
            Diagnostic("no-change", f"steps.{failed}", "It would run just as it did when it failed.")
        )
    elif not is_new(after, stored):
        faults.append(Diagnostic("repeated", "patch", "This plan has been tried, and has failed."))
    if faults:
        raise InvalidPlan(faults)
    return after


def _out_of_reach(stored: Stored, failed: str, patch: Patch) -> Iterator[Diagnostic]:
    workflow = stored.workflow
    ancestors = _planned(workflow, workflow.upstream([failed]))
    for name in (name for name in patch.blame if name not in ancestors):
        yield Diagnostic(
            "outside-subgraph", "blame", f"{name} is no ancestor of {failed}.", suggest("", ancestors)
        )
    affected = workflow.downstream([failed])
    for step in patch.steps:
        if workflow.rule(step.id) and step.id not in _planned(workflow, affected | set(patch.blame)):
            hint = "If it is the cause, name it under blame." * (step.id in ancestors)
            message = f"This step is neither {failed}, nor a dependant, nor a blamed ancestor."
            yield Diagnostic("outside-subgraph", f"steps.{step.id}", message, hint)
        if step.tool in stored.catalog.recipes:
            yield Diagnostic("unknown-tool", f"steps.{step.id}.tool", "A patch uses tools, not recipes.")
    for ref, replacement in patch.answers.items():
        if ref.partition(".")[0] != replacement.partition(".")[0] or ref.partition(".")[0] not in affected:
            message = "An answer of an affected step can only move to another name of the same step."
            yield Diagnostic("drops-output", f"answers.{ref}", message)


def _planned(workflow: Workflow, ids: set[str]) -> list[str]:
    return [step.id for step in workflow.plan.steps if step.id in ids]


def _patched(plan: Plan, patch: Patch) -> Plan:
    scripts = {step.id: step.custom for step in plan.steps if step.custom}
    steps = []
    for proposed in patch.steps:
        step = Step(**proposed.model_dump())
        is_same = step.id in scripts and scripts[step.id].contract == proposed.custom
        steps.append(step.model_copy(update={"custom": scripts[step.id]}) if is_same else step)
    answers = [
        answer.model_copy(update={"by": [patch.answers.get(ref, ref) for ref in answer.by]})
        for answer in plan.answers
    ]
    return plan.with_steps(*steps).model_copy(update={"answers": answers})


def _request(stored: Stored, failures: Sequence[Failure]) -> str:
    workflow, failed = stored.workflow, failures[0].step
    affected, ancestors = workflow.downstream([failed]), workflow.upstream([failed]) - {failed}

    def steps(ids: set[str]) -> str:
        hidden = {"custom": Custom.model_fields.keys() - Contract.model_fields.keys()}
        listed = (step for step in workflow.plan.steps if step.id in ids)
        return "\n".join(step.model_dump_json(exclude_defaults=True, exclude=hidden) for step in listed)

    evidence = describe_failures(failures, workflow)
    if not _planned(workflow, {failed}):
        evidence += f"\n{failed} is not in the plan: it is added for the steps that need its output."
    described: dict[str, str] = {}
    tools = _tools(stored, affected | ancestors, failed, evidence)
    wanted = [
        ref for answer in workflow.plan.answers for ref in answer.by if ref.partition(".")[0] in affected
    ]
    sections = {
        "Catalog": "\n\n".join(_described(tool, stored, described) for tool in tools),
        "Inputs": prompt.describe_inputs(workflow.inputs, workflow.plan.question),
        "Question": workflow.plan.question,
        "Ancestors, which have finished": steps(ancestors),
        "The failed step and its dependants": steps(affected),
        "Wanted from them": json.dumps(list(dict.fromkeys(wanted))),
        "Earlier attempts": describe_earlier(earlier_changes(stored)),
        "The failure": evidence,
    }
    sections["Catalog"] += "\n\n" + prompt.instructions("custom").strip()
    return "\n\n".join(f"## {title}\n\n{text}" for title, text in sections.items() if text)


def _described(tool: Tool, stored: Stored, described: dict[str, str]) -> str:
    notes = {
        "checks, which must not change": [
            name for name, param in tool.params.items() if param.affects == "check"
        ],
        "declared alternatives": stored.catalog.alternatives(tool.name),
    }
    lines = (f"{title}: {', '.join(names)}" for title, names in notes.items() if names)
    return "\n".join([prompt.describe_entry(tool, stored.catalog, described), *lines])


def _tools(stored: Stored, shown: set[str], failed: str, evidence: str) -> list[Tool]:
    """Those in use, their declared alternatives, the general ones, and the best-ranked of the rest."""
    catalog, workflow = stored.catalog, stored.workflow
    used = [step.tool for step in workflow.plan.steps if step.id in shown and not step.custom]
    fitting = [entry for entry in usable(catalog, workflow.inputs.values()) if isinstance(entry, Tool)]
    names = [*used, *(other for name in used for other in catalog.alternatives(name))]
    names += [tool.name for tool in catalog.tools.values() if tool.any_inputs]
    rule = workflow.rule(failed)
    assert rule
    ranking = rank(
        f"{rule.tool.summary} {rule.step.why} {evidence}", [t for t in fitting if t.name not in names]
    )
    names += [entry.name for entry in ranking.entries[:RANKED_ALTERNATIVES]]
    return [catalog.tools[name] for name in dict.fromkeys(names)]
