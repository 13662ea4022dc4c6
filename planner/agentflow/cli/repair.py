import dataclasses
import shlex
from typing import Any

import click

from agentflow.cli import options
from agentflow.cli.outcome import asking, print_json, print_repair, reported


@click.command("repair")
@click.argument("project", metavar="DIR", type=click.Path())
@options.model
@options.consenting
@options.reporting
def repair_command(as_json: bool, debug: bool, yes: bool, **given: Any) -> None:
    """Diagnose and patch a project after plain snakemake failed. Runs no job."""
    with reported(as_json, debug):
        from agentflow.api.running import repair

        repairs = asking(repair, given, as_json)
        folder = shlex.quote(given["project"])
        if as_json:
            print_json({"project": given["project"], "repairs": list(map(dataclasses.asdict, repairs))})
            return
        for made in repairs:
            print_repair(made)
        click.echo(
            f"Next: run snakemake again, or agentflow run {folder}"
            if repairs
            else "No failure is waiting for a repair."
        )
