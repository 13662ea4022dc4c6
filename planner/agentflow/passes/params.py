"""Check a step's parameters, and the columns and levels that they name."""

from collections.abc import Iterator
from typing import Any

from agentflow.model.errors import suggest
from agentflow.model.facts import Column, TableFacts
from agentflow.model.plan import Params
from agentflow.model.tool import Param, Tool
from agentflow.passes.draft import Draft
from agentflow.passes.values import BadValue, convert
from agentflow.runtime.cells import could_be_codes

MAX_GROUPS = 50
# By port; None for a table whose columns only a job can see.
Tables = dict[str, TableFacts | None]


def resolve_params(draft: Draft, place: str, tool: Tool, given: Params, tables: Tables) -> Params:
    for name in given:
        if name not in tool.params:
            draft.fault(
                "unknown-param",
                f"{place}.{name}",
                f"{tool.name} has no such parameter.",
                suggest(name, tool.params),
            )
    values: Params = {}
    for name, param in tool.params.items():
        try:
            values[name] = convert(_whole_name(given.get(name), param, tables), param)
            if param.required and values[name] in (None, []):
                raise BadValue("A value is required.", param.doc, "missing-param")
        except BadValue as error:
            draft.fault(error.code, f"{place}.{name}", str(error), error.hint)
    for name in values:
        for fault in _faults(tool, name, values, tables):
            draft.fault(fault.code, f"{place}.{name}", str(fault), fault.hint)
    return values


def _whole_name(value: Any, param: Param, tables: Tables) -> Any:
    """A column with a comma in its name is one column, not a list."""
    known = isinstance(value, str) and any(table.column(value) for table in tables.values() if table)
    return [value] if known and param.type == "columns" else value


def _faults(tool: Tool, name: str, values: Params, tables: Tables) -> Iterator[BadValue]:
    param, value = tool.params[name], values[name]
    source = tool.params[param.column] if param.column else param
    wired = [tables[port] for port in source.of if port in tables]
    known = [table for table in wired if table]
    # With two tables, one may be a matrix whose rows become columns.
    closed = len(known) == len(wired) and not (len(wired) > 1 and source.holds == "numbers")

    def lookup(column: str) -> tuple[Column, TableFacts] | None:
        return next(((found, table) for table in known if (found := table.column(column))), None)

    listed = value if isinstance(value, list | dict) else [] if value is None else [value]
    if param.type in ("column", "columns", "scales", "baselines", "labels"):
        for column in listed:
            if found := lookup(column):
                yield from _column_faults(param, value, *found)
            elif closed and known:
                hint = suggest(column, [item for table in known for item in table.names])
                yield BadValue(f"The table has no column {column!r}.", hint, "unknown-column")
    if param.type in ("level", "levels") and (found := lookup(values.get(param.column or "") or "")):
        yield from _level_faults(list(listed), *found)
    if param.type == "scales":
        for column in values.get(param.column or "", []):
            if column not in value and (found := lookup(column)) and needs_scale(*found):
                message = f"The numbers in {column!r} can be amounts or codes."
                yield BadValue(message, "Give its scale: number or category.", "missing-param")


def needs_scale(column: Column, table: TableFacts) -> bool:
    return column.type != "text" and could_be_codes(column.levels, table.rows or 0)


def _column_faults(param: Param, value: Any, column: Column, table: TableFacts) -> Iterator[BadValue]:
    if param.type == "baselines":
        yield from _level_faults([value[column.name]], column, table)
    elif param.type == "labels":
        # A coding may list codes that happen not to occur, but not only such codes.
        faults = list(_level_faults(list(value[column.name]), column, table))
        yield from faults if len(faults) == len(value[column.name]) else []
    elif column.fault and param.holds != "categories":
        yield BadValue(column.fault, code="bad-input")
    elif param.holds == "numbers" and column.type == "text":
        yield BadValue(f"The column {column.name!r} holds text, not numbers.", code="type-mismatch")
    elif param.holds == "categories" and (column.distinct or 0) > MAX_GROUPS:
        message = f"The column {column.name!r} has {column.distinct} different values, too many for groups."
        yield BadValue(message, code="type-mismatch")


def _level_faults(levels: list[str], column: Column, table: TableFacts) -> Iterator[BadValue]:
    present = column.levels or column.identifiers
    for level in levels if table.complete and present else []:
        if level not in present:
            # Hints can reach a model, so they never list identifiers.
            hint = suggest(level, column.levels) if column.levels else ""
            yield BadValue(f"The column {column.name!r} has no level {level!r}.", hint, "unknown-level")
