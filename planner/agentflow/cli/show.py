"""Print a plan: its inputs, steps, reading of the question, and what to do next."""

import dataclasses
import shlex
import textwrap
from collections.abc import Iterable
from typing import Any

import click
from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from agentflow.api.planning import Planned
from agentflow.cli.outcome import printable
from agentflow.model.facts import Input
from agentflow.model.workflow import Rule
from agentflow.runtime.summary import settings_text

SHOWN_UNITS = 12


def new_console() -> Console:
    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = 160
    return console


def print_rows(console: Console, title: str, rows: Iterable[Iterable[str]]) -> None:
    table = Table.grid(padding=(0, 2))
    for row in rows:
        table.add_row(*(Text(printable(cell), overflow="fold") for cell in row))
    if table.row_count:
        console.print(f"\n{title}", style="bold")
        for line in console.render_lines(Padding(table, (0, 0, 0, 2), expand=False), pad=False):
            click.echo("".join(segment.text for segment in line).rstrip())


def _input_row(name: str, item: Input) -> list[str]:
    if item.sheet:
        return [
            name,
            f"{len(item.paths)} {item.facts.type.format.upper()} files of {len(item.sheet.samples)} samples",
        ]
    table = item.facts.table
    size = (
        f"{table.rows}{'' if table.complete else '+'} rows, {len(table.columns)} columns"
        if table
        else item.facts.type.format
    )
    return [name, f"{item.listed_as} ({size or item.facts.type.kind})"]


def _step_row(rule: Rule) -> list[str]:
    values = {
        name: textwrap.shorten(value, 70, placeholder=" ...")
        if isinstance(value, str) and len(value) > 80
        else value
        for name, value in rule.settings.items()
    }
    return [rule.id, rule.tool.name, str(rule.scope), settings_text(values)]


def next_commands(planned: Planned) -> list[str]:
    folder = shlex.quote(str(planned.project))
    return [
        f"agentflow run {folder}",
        f"cd {folder} && snakemake",
        f"cd {folder} && snakemake --profile slurm",
    ]


def print_plan(planned: Planned, with_next: bool = True) -> None:
    console, workflow, usage = new_console(), planned.workflow, planned.usage
    author = {"": "", "local": ", with the local planner"}.get(
        workflow.plan.planner, f", planned by {workflow.plan.planner}"
    )
    tokens = f"{usage.prompt_tokens} prompt and {usage.completion_tokens} completion tokens"
    cost = f" ({usage.calls} model call{'s' * (usage.calls > 1)}, {tokens})"
    console.print(printable(f"Wrote {planned.project}{author}{cost * bool(usage.calls)}."), soft_wrap=True)
    print_rows(console, "Inputs", (_input_row(name, item) for name, item in workflow.inputs.items()))
    if sheet := workflow.sheet:
        columns = [column for column in sheet.rows[0] if any(row[column] for row in sheet.rows)][:7]
        rows = [columns, *([row[column] for column in columns] for row in sheet.rows[:SHOWN_UNITS])]
        rows += [[f"and {len(sheet.rows) - SHOWN_UNITS} more"]] * (len(sheet.rows) > SHOWN_UNITS)
        print_rows(console, "Samples (config/samples.tsv)", rows)
    print_rows(console, "Steps", map(_step_row, workflow.rules))
    answers = workflow.plan.answers
    print_rows(
        console, "How the question is read", ([f"“{a.request}”", ", ".join(a.by)] for a in answers if a.by)
    )
    print_rows(console, "Assumptions", (["-", line] for line in workflow.assumptions))
    print_rows(console, "Not covered", (["-", f"“{a.request}”: {a.why_not}"] for a in answers if not a.by))
    print_rows(console, "Notes", (["-", note] for note in planned.notes))
    if with_next:
        console.print("\nNext, one of", style="bold")
        for command in next_commands(planned):
            console.print(printable(f"  {command}"), soft_wrap=True)


def plan_data(planned: Planned) -> dict[str, Any]:
    workflow = planned.workflow
    return {
        "project": str(planned.project),
        "planner": workflow.plan.planner,
        "software": planned.software,
        "inputs": workflow.plan.model_dump()["inputs"],
        "samples": workflow.sheet.rows if workflow.sheet else [],
        "steps": [
            {
                "id": rule.id,
                "tool": rule.tool.name,
                "runs": str(rule.scope),
                "params": rule.settings,
                "why": rule.step.why,
            }
            for rule in workflow.rules
        ],
        "answers": [answer.model_dump() for answer in workflow.plan.answers if answer.by],
        "not_covered": [
            answer.model_dump(exclude={"by"}) for answer in workflow.plan.answers if not answer.by
        ],
        "assumptions": workflow.assumptions,
        "notes": planned.notes,
        "usage": dataclasses.asdict(planned.usage),
        "next": next_commands(planned),
    }
