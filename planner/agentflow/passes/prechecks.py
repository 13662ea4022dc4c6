"""Try a tool's own checks on the tables that exist already, so that no job runs in vain."""

from functools import cache
from importlib import import_module

from agentflow.inputs.profile import sample_table
from agentflow.model.workflow import Value
from agentflow.passes.draft import Draft
from agentflow.runtime.errors import DataError
from agentflow.runtime.samples import Samples
from agentflow.runtime.tables import Table


def run_prechecks(draft: Draft) -> None:
    """A check gets tables by port. One that a step makes is absent, and a large one is incomplete."""
    if draft.faults:
        return  # Checks rely on sound wiring and parameters.
    read = cache(sample_table)

    def table_of(value: Value) -> Table | None:
        for name, item in draft.inputs.items():
            if item.sheet and value.table is item.sheet.table:
                header, rows = Samples(item.sheet.rows, None, None).per_sample()
                return Table("the sample sheet", header, rows, list(range(2, len(rows) + 2)))
            if name == value.ref and item.facts.table:
                return read(item.paths[0])
        return None

    for rule in draft.rules:
        if not rule.tool.precheck:
            continue
        check = import_module(f"agentflow.runtime.{rule.tool.precheck}").check
        tables = {port: table for port, value in rule.inputs.items() if (table := table_of(value))}
        for changes in rule.each.values() or [{}]:
            try:
                check(tables, rule.params | changes)
            except DataError as error:
                draft.fault("bad-input", f"steps.{rule.id}", str(error))
