"""The planner that asks a model. Its reply is checked like any plan, and sent back with its faults."""

import re
from collections.abc import Mapping
from functools import partial

from pydantic import ValidationError

from agentflow.catalog import Catalog
from agentflow.inputs.discover import Question
from agentflow.model.base import Model
from agentflow.model.errors import Ask, DecisionNeeded, Diagnostic, InvalidPlan, Refused
from agentflow.model.plan import Answer, Plan, ProposedStep, diagnostics_of
from agentflow.model.recipe import Recipe
from agentflow.model.tool import Tool
from agentflow.model.workflow import Workflow
from agentflow.passes import compile_plan
from agentflow.passes.custom import PORTS
from agentflow.passes.overrides import params_of, target_of
from agentflow.planning import prompt
from agentflow.planning.conversation import Conversation
from agentflow.planning.replies import ask_until_valid, parse_reply, reply_schema
from agentflow.planning.reranker import Entry, rank, usable, with_producers

SHOWN_ENTRIES = 7
RERANKED_ENTRIES = 150


class Doubt(Model):
    name: str
    question: str
    choices: list[str] = []


class Proposal(Model):
    steps: list[ProposedStep] = []
    answers: list[Answer] = []
    assumptions: list[str] = []
    ask: list[Doubt] = []


class Shortlist(Model):
    names: list[str]


def plan_with_model(
    question: Question, catalog: Catalog, overrides: Mapping[str, str], conversation: Conversation
) -> tuple[Workflow, list[str]]:
    """The workflow, and notes on how it was planned. The scripts of its custom steps are still to be written."""
    entries, notes = _shortlist(question, catalog, conversation)
    request = prompt.planning_request(question, entries, catalog, overrides)
    compile_proposal = partial(
        _compile, question=question, catalog=catalog, overrides=overrides, model=conversation.model
    )
    return ask_until_valid(conversation, "plan", request, Proposal, compile_proposal), notes


def _shortlist(
    question: Question, catalog: Catalog, conversation: Conversation
) -> tuple[list[Entry], list[str]]:
    # A recipe of one step says nothing that its tool does not.
    entries = [
        e for e in usable(catalog, question.inputs.values()) if isinstance(e, Tool) or len(e.steps) > 1
    ]
    if not entries and not any(item.facts.type.kind in PORTS for item in question.inputs.values()):
        raise Refused("No tool takes these files. `agentflow tools` lists what there is.")
    general = [entry for entry in entries if isinstance(entry, Tool) and entry.any_inputs]
    entries = [entry for entry in entries if entry not in general]
    if len(entries) <= SHOWN_ENTRIES:
        return entries + general, []
    ranking = rank(question.text, entries)
    winners = _without_parts(ranking.entries)[:SHOWN_ENTRIES]
    if not ranking.is_sure and len(_without_parts(ranking.entries)) > SHOWN_ENTRIES:
        winners = _reranked(question, ranking.entries[:RERANKED_ENTRIES], conversation) or winners
    shown = with_producers(winners, ranking.entries, question.inputs.values(), catalog)
    return shown + general, list(filter(None, [ranking.note]))


def _without_parts(ranked: list[Entry]) -> list[Entry]:
    """Leave out a tool that needs other tools before it, if a recipe in the running already chains them."""
    chained = {
        step.tool for entry in ranked[:SHOWN_ENTRIES] if isinstance(entry, Recipe) for step in entry.steps
    }
    return [
        e for e in ranked if e.name not in chained or all(port.kind == "table" for port in e.inputs.values())
    ]


def _reranked(question: Question, entries: list[Entry], conversation: Conversation) -> list[Entry]:
    by_name = {entry.name: entry for entry in entries}
    listing = "\n".join(f"{name}: {by_name[name].summary}" for name in sorted(by_name))
    messages = [
        {"role": "system", "content": prompt.instructions("rerank").format(most=SHOWN_ENTRIES)},
        {"role": "user", "content": f"## Catalog\n\n{listing}\n\n## Question\n\n{question.text}"},
    ]
    try:
        names = parse_reply(
            conversation.ask(messages, reply_schema(Shortlist), is_reranking=True), Shortlist
        ).names
    except InvalidPlan:
        return []  # The local ranking still stands.
    return [by_name[name] for name in dict.fromkeys(names) if name in by_name][:SHOWN_ENTRIES]


def _compile(
    proposal: Proposal, question: Question, catalog: Catalog, overrides: Mapping[str, str], model: str
) -> Workflow:
    asks = [Ask(re.sub(r"[^\w.]", "_", doubt.name), doubt.question, doubt.choices) for doubt in proposal.ask]
    if open_asks := [ask for ask in asks if ask.name not in overrides]:
        raise DecisionNeeded(open_asks)
    if not proposal.steps and proposal.answers and not any(answer.by for answer in proposal.answers):
        reasons = "".join(f"\n  - “{answer.request}”: {answer.why_not}" for answer in proposal.answers)
        raise Refused(f"Not covered: the catalog can answer no part of this question.{reasons}")
    if not proposal.steps or not any(answer.by for answer in proposal.answers):
        raise InvalidPlan(
            [Diagnostic("malformed", "reply", "A plan needs steps, and answers that refer to them.")]
        )
    try:
        plan = Plan(
            question=question.text,
            planner=model,
            inputs=question.specs,
            **proposal.model_dump(exclude={"ask"}),
        )
    except ValidationError as error:
        raise InvalidPlan(diagnostics_of(error)) from error
    enforced = {name: value for name, value in overrides.items() if _is_param(name, plan, catalog)}
    decided = [
        f"The user decided: {name} = {value}." for name, value in overrides.items() if name not in enforced
    ]
    plan = plan.model_copy(update={"assumptions": [*plan.assumptions, *decided]})
    return compile_plan(plan, question.inputs, catalog, enforced, has_scripts=False)


def _is_param(name: str, plan: Plan, catalog: Catalog) -> bool:
    """Any other --set is the answer to a question that the model asked."""
    return any(
        target_of(name, step_id, params_of(step, catalog))
        for step in plan.steps
        for step_id in [step.id, *(inner.id for inner in getattr(catalog.entry(step.tool), "steps", []))]
    )
