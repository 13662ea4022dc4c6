"""Give each step its wired values, scope, parameters and outputs."""

from dataclasses import replace

from agentflow.model.base import is_name
from agentflow.model.errors import suggest
from agentflow.model.facts import SAMPLES, Column, TableFacts
from agentflow.model.plan import Params, Step
from agentflow.model.tool import Port, Tool
from agentflow.model.types import DataType, Scope
from agentflow.model.workflow import Rule, Value
from agentflow.passes import custom
from agentflow.passes.complete import find_glue, output_type
from agentflow.passes.draft import Draft, unique
from agentflow.passes.order import NAME_HINT
from agentflow.passes.params import Tables, resolve_params
from agentflow.passes.queries import try_query
from agentflow.passes.scopes import infer_scope
from agentflow.runtime.errors import DataError

# Added to a table that is gathered from several jobs, to say which one each row came from.
SOURCE_COLUMN = Column("source", "text")


def input_values(draft: Draft) -> dict[str, Value]:
    values = {}
    for name, item in draft.inputs.items():
        values[name] = Value(name, item.facts.type, item.scope, table=item.facts.table)
        if item.sheet:
            values[SAMPLES] = Value(SAMPLES, DataType(kind="table"), Scope(), table=item.sheet.table)
    return values


def resolve_steps(draft: Draft) -> None:
    values = input_values(draft)
    for step in draft.plan.steps:
        if step.custom:
            made = custom.custom_tool(step, step.custom, values)
            draft.faults += custom.contract_faults(step, step.custom, made)
            rule = _add_rule(draft, step, made, values)
            draft.rules[-1:] = custom.with_test(rule)
        elif tool := draft.catalog.tools.get(step.tool):
            _add_rule(draft, step, tool, values)


def explain_missing(draft: Draft, ref: str, findings: bool = False) -> tuple[str, str] | None:
    """Why nothing has this name; None if that only follows from another fault."""
    source, dot, name = ref.partition(".")
    steps = {step.id: step for step in draft.plan.steps}
    if source not in steps:
        known = [*steps] if dot or findings else [*input_values(draft)]
        return f"There is no {'step' if dot or findings else 'input'} {source!r}.", suggest(source, known)
    tool = draft.catalog.tools.get(steps[source].tool)
    offered = [*tool.outputs, *(tool.findings if findings else ())] if tool else []
    if script := steps[source].custom:
        offered = [*script.outputs]
    if not (tool or script) or name in offered:
        return None
    return f"No step makes {ref!r}.", suggest(ref, [f"{source}.{item}" for item in offered])


def _add_rule(draft: Draft, step: Step, tool: Tool, values: dict[str, Value]) -> Rule:
    place = f"steps.{step.id}"
    wired: dict[str, tuple[Port, Value]] = {}
    for name, ref in step.inputs.items():
        if (port := tool.port(name)) is None:
            draft.fault(
                "unknown-port",
                f"{place}.inputs.{name}",
                f"{tool.name} has no such input.",
                suggest(name, tool.inputs),
            )
        elif not is_name(name):
            draft.fault("bad-name", f"{place}.inputs.{name}", "This is not a valid name.", NAME_HINT)
        elif ref in values:
            wired[name] = port, _fitted(draft, step, name, port, values[ref], values)
        elif explained := explain_missing(draft, ref):
            draft.fault("unknown-output", f"{place}.inputs.{name}", *explained)
    for name, port in tool.inputs.items():
        if name not in step.inputs and not port.optional:
            wanted = f"{port} ({port.doc})" if port.doc else port
            draft.fault("missing-input", f"{place}.inputs.{name}", f"{tool.name} needs {wanted} here.")
    if tool.any_inputs and not step.inputs:
        draft.fault("missing-input", f"{place}.inputs", f"{tool.name} needs at least one {tool.any_inputs}.")
    scope = infer_scope(draft, step, tool, wired)
    tables: Tables = dict.fromkeys(step.inputs) | {name: _seen_table(*pair) for name, pair in wired.items()}
    variants = {
        item: resolve_params(draft, f"{place}.params", tool, step.params | changes, tables)
        for item, changes in (step.each or {"": {}}).items()
    }
    queried = [_queried_table(draft, place, tool, params, tables) for params in variants.values()]
    varied = {name for changes in step.each.values() for name in changes}
    shared = {name: value for name, value in next(iter(variants.values())).items() if name not in varied}
    each = {
        item: {name: value for name, value in variants[item].items() if name in varied} for item in step.each
    }
    rule = Rule(step, tool, scope, {name: value for name, (_, value) in wired.items()}, {}, shared, each)
    for name, output in tool.outputs.items():
        kept = rule.inputs.get(output.keeps or "")
        columns = tuple(Column(column, kind) for column, kind in output.columns.items())
        table = (
            TableFacts(columns)
            if columns
            else kept.table
            if kept
            else queried[0]
            if queried.count(queried[0]) == len(queried)
            else None
        )
        files = {part: rule.path(file) for part, file in {"": output.file, **output.parts}.items()}
        value = Value(name, output_type(output, kept.type if kept else None), scope, step.id, table, files)
        rule.outputs[name] = values[value.ref] = value
    draft.rules.append(rule)
    return rule


def _fitted(draft: Draft, step: Step, name: str, port: Port, value: Value, values: dict[str, Value]) -> Value:
    """The value itself, or what glue steps make of it."""
    if port.waived_by and str(step.params.get(port.waived_by)).lower() in ("true", "yes"):
        port = port.model_copy(update={"facts": {}})
    chain = find_glue(value.type, port, draft.catalog)
    if chain is None:
        message = f"{step.tool} needs {port}, but {value.ref} is {value.type}."
        draft.fault("type-mismatch", f"steps.{step.id}.inputs.{name}", message, port.hint)
    origin = value
    for tool in chain or []:
        wiring = {next(iter(tool.inputs)): value.ref}
        rule = next((rule for rule in draft.rules if rule.tool is tool and rule.step.inputs == wiring), None)
        if rule is None:
            taken = {step.id for step in draft.plan.steps} | {rule.id for rule in draft.rules}
            # Named for what it works on where there is a choice, so that a new step renames no other.
            rivals = [other for other in input_values(draft).values() if other.type.kind == origin.type.kind]
            wanted = f"{tool.name}_{origin.step or origin.name}" if len(rivals) > 1 else tool.name
            glue = Step(id=unique(wanted, taken), tool=tool.name, inputs=wiring, why=f"Needed by {step.id}.")
            rule = _add_rule(draft, glue, tool, values)
        value = next(iter(rule.outputs.values()))
    return value


def _seen_table(port: Port, value: Value) -> TableFacts | None:
    if value.table and port.role == "many" and value.scope != Scope():
        return replace(value.table, columns=(*value.table.columns, SOURCE_COLUMN))
    return value.table


def _queried_table(draft: Draft, place: str, tool: Tool, params: Params, tables: Tables) -> TableFacts | None:
    for name, param in tool.params.items():
        if param.type == "sql" and params.get(name):
            bound = next(
                (params.get(key) for key, other in tool.params.items() if other.type == "texts"), None
            )
            try:
                return try_query(params[name], bound or {}, tables)
            except DataError as error:
                draft.fault("bad-query", f"{place}.params.{name}", str(error))
    return None
