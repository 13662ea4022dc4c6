"""The command line. Commands import their verbs late, so that --help stays quick."""

import atexit
import gc

import click

from agentflow.cli.compile import compile_command
from agentflow.cli.containerize import containerize_command
from agentflow.cli.doctor import doctor_command
from agentflow.cli.lock import lock_command
from agentflow.cli.plan import plan_command
from agentflow.cli.repair import repair_command
from agentflow.cli.run import run_command
from agentflow.cli.tools import tools_command


@click.group(
    commands=[
        plan_command,
        compile_command,
        run_command,
        repair_command,
        lock_command,
        containerize_command,
        tools_command,
        doctor_command,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="snakemake-agentflow", prog_name="agentflow")
@click.option("--debug", is_flag=True, help="Show tracebacks.")
def main(debug: bool) -> None:
    """Turn a biomedical question and its data files into a Snakemake project.

    Exit codes: 0 done, 1 a run or a service failed, 2 wrong usage, 3 input refused or a decision needed.
    """
    # Imports make many objects and no garbage. Searching them, most of all at exit, takes a tenth of a plan's time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
