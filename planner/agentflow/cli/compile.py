from typing import Any

import click

from agentflow.cli import options
from agentflow.cli.outcome import asking, print_json, reported


@click.command("compile")
@click.argument("plan", type=click.Path())
@options.writing
@options.reporting
def compile_command(as_json: bool, debug: bool, **given: Any) -> None:
    """Write the project for a plan in YAML or JSON."""
    with reported(as_json, debug):
        from agentflow.api.planning import compile
        from agentflow.cli.show import plan_data, print_plan

        planned = asking(compile, given, as_json)
        print_json(plan_data(planned)) if as_json else print_plan(planned)
