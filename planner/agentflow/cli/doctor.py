import dataclasses

import click

from agentflow.cli import options
from agentflow.cli.outcome import print_json, reported


@click.command("doctor")
@options.reporting
def doctor_command(as_json: bool, debug: bool) -> None:
    """Say what this machine has and lacks, and how to get it."""
    with reported(as_json, debug):
        from agentflow.api.inspecting import doctor
        from agentflow.cli.show import new_console, print_rows

        checks = doctor()
        if as_json:
            print_json([dataclasses.asdict(check) for check in checks])
        else:
            rows = (
                ["ok" if check.ok else "--", check.name, f"{check.found}\n{check.advice}".strip()]
                for check in checks
            )
            print_rows(new_console(), "This machine", rows)
