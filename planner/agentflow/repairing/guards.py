"""What a patch may never do, and what it may do only with consent. The prompt asks; this enforces."""

import re
from collections.abc import Iterator
from typing import Any

from agentflow.catalog import Catalog
from agentflow.model.custom import Custom
from agentflow.model.errors import Diagnostic
from agentflow.model.plan import Params
from agentflow.model.workflow import Rule, Workflow
from agentflow.passes.values import empty
from agentflow.repairing.queries import Query
from agentflow.runtime.errors import some
from agentflow.runtime.summary import value_text

_GIVE_UP = "If the step cannot work otherwise, give up and say why."


def forbidden(before: Workflow, after: Workflow) -> Iterator[Diagnostic]:
    for name in before.inputs.keys() - after.inputs.keys():
        yield Diagnostic("drops-samples", f"inputs.{name}", "No step would read this input any more.")
    samples = sample_names(before)
    for old, new in _planned_pairs(before, after):
        for code, messages in (
            ("weakens-check", _weakened(old, new)),
            ("drops-samples", _lost(old, new, samples)),
        ):
            yield from (Diagnostic(code, f"steps.{new.id}", message, _GIVE_UP) for message in messages)
    for position, (asked, given) in enumerate(zip(before.plan.answers, after.plan.answers, strict=True)):
        for ref, replacement in zip(asked.by, given.by, strict=True):
            if _kind_of(before, ref) != _kind_of(after, replacement):
                message = f"{ref} is wanted, and {replacement} is not the same kind of thing."
                yield Diagnostic("drops-output", f"answers.{position}", message)
    for old, new in _planned_pairs(before, after) if not before.plan.answers else []:
        if old and (gone := old.outputs.keys() - new.outputs.keys()):
            yield Diagnostic(
                "drops-output", f"steps.{new.id}", f"It would no longer make {some(sorted(gone))}."
            )


def science_changes(before: Workflow, after: Workflow, catalog: Catalog) -> Iterator[str]:
    for old, new in _planned_pairs(before, after):
        if old is None:
            yield f"{new.id} is a new step"
            continue
        if old.tool.name != new.tool.name:
            own = old.tool.programs.keys() - new.tool.programs.keys()
            was_asked_for = any(re.search(rf"(?i)\b{re.escape(name)}", before.plan.question) for name in own)
            if was_asked_for or new.tool.name not in catalog.alternatives(old.tool.name):
                yield f"{new.id} uses {new.tool.name} in place of {old.tool.name}"
        if (old.step.inputs, old.step.by) != (new.step.inputs, new.step.by):
            yield f"{new.id} reads other inputs"
        if (was := old.step.custom) and (now := new.step.custom):
            if was.contract != now.contract:
                yield f"{new.id} has another purpose, other outputs or other packages"
            elif was != now and was.digest != was.current_digest:
                yield f"{new.id} has a script or a test that a person wrote or edited"
        for name, value, replacement in _changed_values(old, new):
            param = old.tool.params.get(name) or new.tool.params[name]
            if param.type == "sql" and not Query(value or "").computes_the_same_as(Query(replacement or "")):
                yield f"{new.id} has another query"
            elif param.type != "sql" and param.affects != "technique":
                was_text, now_text = (
                    value_text(item) if item is not None else "unset" for item in (value, replacement)
                )
                yield f"{new.id}.{name} goes from {was_text} to {now_text}"


def sample_names(workflow: Workflow) -> set[str]:
    """Names of samples and subjects, as far as the file facts have them."""
    names = set(workflow.sheet.samples if workflow.sheet else ())
    for facts in (item.facts for item in workflow.inputs.values()):
        columns = facts.table.columns if facts.table else ()
        names.update(name for column in columns if not column.fault for name in column.identifiers)
        if facts.type.facts.get("matrix") == "counts":
            names.update(column.name for column in columns if column.type != "text")
    return names


def _planned_pairs(before: Workflow, after: Workflow) -> Iterator[tuple[Rule | None, Rule]]:
    for step in after.plan.steps:
        new = after.rule(step.id)
        assert new
        yield before.rule(step.id), new


def _variants(rule: Rule) -> dict[str, Params]:
    return {item: rule.params | changes for item, changes in (rule.each or {"": {}}).items()}


def _defaults(rule: Rule) -> Params:
    return {
        name: empty(param) if param.default is None else param.default
        for name, param in rule.tool.params.items()
    }


def _changed_values(old: Rule | None, new: Rule) -> Iterator[tuple[str, Any, Any]]:
    """A parameter that only one of two tools has counts as changed unless it has its default."""
    earlier = _variants(old) if old else {}
    defaults = (_defaults(old) if old else {}) | _defaults(new)
    for item, values in _variants(new).items():
        was = defaults | (earlier.get(item) or next(iter(earlier.values()), {}))
        now = defaults | values
        yield from ((name, was[name], now[name]) for name in was if was[name] != now[name])


def _weakened(old: Rule | None, new: Rule) -> Iterator[str]:
    params = new.tool.params | (old.tool.params if old else {})
    checks = {name for name, param in params.items() if param.affects == "check"}
    if gone := checks - new.tool.params.keys():
        yield f"{new.tool.name} lacks the check behind {some(sorted(gone))}."
    for name, value, _ in _changed_values(old, new):
        if name in checks:
            yield f"{name} belongs to a check, and must stay {value}."
    if old and old.tool.checks and not new.tool.checks:
        yield f"{new.tool.name} does not check its outputs as {old.tool.name} does."
    if old and old.step.custom:
        yield from _weakened_contract(old.step.custom, new.step.custom)


def _weakened_contract(old: Custom, new: Custom | None) -> Iterator[str]:
    for name, was in old.outputs.items():
        now = new.outputs.get(name) if new else None
        if not (
            now
            and set(was.checks) <= set(now.checks)
            and was.rows_of in (None, now.rows_of)
            and was.may_be_empty >= now.may_be_empty
        ):
            yield f"The output {name} must keep all of its checks."


def _lost(old: Rule | None, new: Rule, samples: set[str]) -> Iterator[str]:
    if old and (old.scope.axis != new.scope.axis or old.each.keys() - new.each.keys()):
        yield f"It must still run {old.scope}, and for all of its items."
    if old is None and new.step.custom:
        tables = [output for output in new.step.custom.outputs.values() if output.kind == "table"]
        if not all(output.rows_of for output in tables):
            yield "The tables of a new custom step must keep every row: give rows_of."
    query_params = [name for name, param in new.tool.params.items() if param.type == "sql"]
    for item, values in _variants(new).items() if query_params else []:
        was = (_variants(old).get(item) or old.first_params) if old else {}
        now, earlier = Query(values[query_params[0]]), Query(was.get(query_params[0]) or "SELECT 1")
        if now.filters > earlier.filters:
            yield "The query gains a condition, a limit or an inner join, which can leave out samples."
        if ((now.words | _bound(values)) - earlier.words - _bound(was)) & samples:
            yield "The query singles out a sample by name."
        if old is None and (now.merges_rows or not _keeps_columns(new, now)):
            yield "A new query must keep every row and column: use SELECT * REPLACE (...), or add columns to *."


def _bound(values: Params) -> set[str]:
    return {text for value in values.values() if isinstance(value, dict) for text in value.values()}


def _keeps_columns(rule: Rule, query: Query) -> bool:
    tables = [value.table for value in (*rule.inputs.values(), *rule.outputs.values())]
    if not all(tables):
        return query.keeps_all_columns
    *read, written = [set(table.names) for table in tables if table]
    return set().union(*read) <= written


def _kind_of(workflow: Workflow, ref: str) -> tuple[str, str]:
    step, _, name = ref.partition(".")
    rule = workflow.rule(step)
    assert rule
    is_printed = name not in rule.outputs or (rule.step.custom and rule.outputs[name].type.kind == "table")
    return "finding" if is_printed else rule.outputs[name].type.kind, rule.scope.axis
