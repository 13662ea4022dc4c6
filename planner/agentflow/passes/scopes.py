"""Infer how many jobs a step has: plain ports map, `many` ports gather, case and control pair."""

import re

from agentflow.model.errors import suggest
from agentflow.model.plan import Step
from agentflow.model.tool import Port, Tool
from agentflow.model.types import COARSER, Axis, Scope
from agentflow.model.workflow import Value
from agentflow.passes.draft import Draft

MAX_ITEMS = 1000
_ITEM = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,59}")


def infer_scope(draft: Draft, step: Step, tool: Tool, wired: dict[str, tuple[Port, Value]]) -> Scope:
    place = f"steps.{step.id}"
    axis = _axis(step, tool, list(wired.values()))
    for name, (port, value) in wired.items():
        if fault := _misfit(axis, port, value.scope.axis):
            draft.fault(
                "axis-mismatch",
                f"{place}.inputs.{name}",
                f"{value.ref} comes {value.scope}, but {fault}.",
                port.hint,
            )
    if step.per and not any(port.role == "many" for port in draft.catalog.ports(tool)):
        draft.fault("axis-mismatch", f"{place}.per", f"{tool.name} gathers nothing, so it takes no `per`.")
    _note_column(draft, step, axis)
    fans = {value.scope.fan for port, value in wired.values() if value.scope.fan and port.role != "many"}
    fans |= {step.id} if step.each else set()
    if len(fans) > 1:
        message = f"The step would run over the items of both {' and '.join(sorted(fans))}."
        draft.fault("axis-mismatch", place, message, "Gather one of them first.")
    if len(step.each) > MAX_ITEMS:
        draft.fault("bad-value", f"{place}.each", f"There are more than {MAX_ITEMS} items.")
    for item in step.each:
        if not _ITEM.fullmatch(item):
            draft.fault(
                "bad-name", f"{place}.each.{item}", "Name an item with letters, digits, _ and - only."
            )
    return Scope(axis, min(fans, default=None))


def _axis(step: Step, tool: Tool, wired: list[tuple[Port, Value]]) -> Axis:
    if any(port.role in ("case", "control") for port, _ in wired):
        return "pair"
    if stated := step.per or tool.per:
        return stated
    # Over a value that is both per sample and per item, a `many` port gathers the items and keeps the samples.
    mapped = [
        value.scope.axis
        for port, value in wired
        if port.role == "each" or (value.scope.fan and not tool.any_inputs)
    ]
    return max(mapped, key=lambda axis: len(COARSER[axis]), default="all")


def _misfit(step: Axis, port: Port, value: Axis) -> str:
    if port.role in ("case", "control"):
        return "" if value == "sample" else "cases and controls must come per sample"
    if port.axis and value != port.axis:
        return f"this input must come {Scope(port.axis)}"
    if value in COARSER[step] or (port.role == "many" and step in COARSER[value]):
        return ""
    return f"the step runs {Scope(step)} and this input does not gather"


def _note_column(draft: Draft, step: Step, axis: Axis) -> None:
    place = f"steps.{step.id}.by"
    sheet = next((item.sheet for item in draft.inputs.values() if item.sheet), None)
    columns = [name for name in sheet.table.names if name != "sample"] if sheet else []
    if axis != "all" and sheet is None:
        draft.fault(
            "axis-mismatch", f"steps.{step.id}", f"The step runs {Scope(axis)}, but no input has samples."
        )
    elif axis not in ("group", "pair"):
        if step.by:
            draft.fault("axis-mismatch", place, "`by` is only for steps that run per group or pair.")
    elif step.by is None:
        if axis not in draft.by:
            meaning = "each sample's group" if axis == "group" else "each case's control sample"
            draft.fault(
                "missing-param", place, f"Name the sheet's column that gives {meaning}.", suggest("", columns)
            )
    elif step.by not in columns:
        draft.fault(
            "unknown-column", place, f"The sample sheet has no column {step.by!r}.", suggest(step.by, columns)
        )
        draft.by.setdefault(axis, "")
    elif draft.by.setdefault(axis, step.by) != step.by:
        draft.fault(
            "axis-mismatch", place, f"A plan forms each {axis} by one column, here {draft.by[axis]!r}."
        )
