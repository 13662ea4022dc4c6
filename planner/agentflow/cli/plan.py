from typing import Any

import click

from agentflow.cli import options
from agentflow.cli.outcome import asking, print_json, reported


@click.command("plan")
@click.argument("question", type=click.Path())
@options.planning
@options.writing
@options.reporting
def plan_command(as_json: bool, debug: bool, **given: Any) -> None:
    """Write the project for a question, and run nothing.

    QUESTION is a text file that names your data files. Further files can follow it.
    """
    with reported(as_json, debug):
        from agentflow.api.planning import plan
        from agentflow.cli.show import plan_data, print_plan

        planned = asking(plan, given, as_json)
        print_json(plan_data(planned)) if as_json else print_plan(planned)
