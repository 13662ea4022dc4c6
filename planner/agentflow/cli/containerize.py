import shlex

import click

from agentflow.cli import options
from agentflow.cli.outcome import print_json, print_step, reported


@click.command("containerize")
@click.argument("project", metavar="DIR", type=click.Path())
@click.option("--build/--no-build", default=True, help="With --no-build, only write the definitions.")
@options.reporting
def containerize_command(project: str, build: bool, as_json: bool, debug: bool) -> None:
    """Write an Apptainer definition for each environment, and build it."""
    with reported(as_json, debug):
        from agentflow.api.deploying import containerize

        made = containerize(project, build=build, on_step=print_step)
        if as_json:
            print_json({"images" if build else "definitions": made})
        else:
            click.echo(
                "\n".join(
                    [*map(str, made), f"Next: agentflow run {shlex.quote(project)} --software apptainer"]
                )
            )
