import dataclasses
from typing import Any

import click

from agentflow.cli import options
from agentflow.cli.outcome import asking, print_json, printable, reported


@click.command("run")
@click.argument("target", metavar="QUESTION|DIR", type=click.Path())
@options.planning
@options.writing
@click.option("--cores", "-c", type=click.IntRange(min=1), help="Cores to use.  [default: all]")
@click.option(
    "--profile", metavar="NAME", help="A Snakemake profile: slurm, or the folder of your site's own."
)
@options.reporting
def run_command(as_json: bool, debug: bool, **given: Any) -> None:
    """Run a project, or plan a question and run it, repairing what fails. A stopped run is resumed."""
    with reported(as_json, debug):
        from agentflow.api.running import run
        from agentflow.cli.progress import ProgressView

        plans = []

        def on_plan(planned: Any) -> None:
            from agentflow.cli.show import plan_data, print_plan

            plans.append(plan_data(planned))
            if not as_json:
                print_plan(planned, with_next=False)
                click.echo()

        def watched(**options: Any) -> Any:
            # The view ends before a question is asked.
            with ProgressView() as view:
                return run(**options, on_plan=on_plan, on_progress=view.update)

        result = asking(watched, given, as_json)
        if as_json:
            print_json(
                {
                    "project": result.project,
                    "summary": result.summary,
                    "jobs": result.jobs,
                    "repairs": list(map(dataclasses.asdict, result.repairs)),
                    "plan": plans[-1] if plans else None,
                }
            )
        else:
            done = (
                f"Ran {result.jobs} job{'s' * (result.jobs > 1)}."
                if result.jobs
                else "Nothing to be done: all results are up to date."
            )
            click.echo(printable(f"{done} The answer is in {result.summary}"))
