"""Run a project to its summary, or say why it did not get there."""

import re
import shlex
import shutil
from dataclasses import dataclass
from pathlib import Path

from agentflow.execution import deploy, slurm
from agentflow.execution.progress import Progress
from agentflow.execution.snakemake import CONSOLE_LOG, Watcher, run_snakemake
from agentflow.model.errors import AgentflowError, Refused
from agentflow.model.workflow import Software
from agentflow.runtime.folders import config_file
from agentflow.runtime.project import retire
from agentflow.settings import Slurm, load_settings

SUMMARY = "results/summary.md"
SHOWN_FAILURES = 5


@dataclass(frozen=True)
class RunResult:
    project: Path
    summary: Path
    jobs: int


def run_project(
    project: Path, software: Software, is_switch: bool, cores: int | None, profile: str | None, watch: Watcher
) -> RunResult:
    """`is_switch` says that the project's earlier results came from other software."""
    progress = Progress(project)

    def say(phase: str) -> None:
        progress.phase = phase
        watch(progress)

    options = ["--cores", str(cores)] * bool(cores)
    if profile:
        options += ["--profile", _checked_profile(project, profile)]
    if software == "conda":
        deploy.prepare_conda(project, is_switch, say)
    elif software == "apptainer":
        deploy.containerize(project, True, say)
    elif not profile:  # A cluster's nodes may have what this machine lacks.
        deploy.prepare_host(project)
    say("Starting Snakemake" + ", and building any environment that is new" * (software == "conda"))
    if run_snakemake(progress, options, watch) or not (project / SUMMARY).is_file():
        raise _failure(progress)
    return RunResult(project, project / SUMMARY, progress.done)


def _checked_profile(project: Path, profile: str) -> str:
    """The project's own profile, a folder, or a name that Snakemake looks up."""
    if profile == "slurm":
        if not shutil.which("sbatch"):
            raise AgentflowError(
                "sbatch is not on PATH. Run this on a cluster's login node, or without --profile slurm."
            )
        site = load_settings().slurm
        if site != Slurm() and (offer := slurm.probe()).partitions and (faults := slurm.faults(offer, site)):
            raise Refused(
                f"{' '.join(faults)} Correct {config_file()}; `agentflow doctor` suggests settings."
            )
    return (
        profile
        if (project / profile).is_dir() or not Path(profile).exists()
        else str(Path(profile).absolute())
    )


def _failure(progress: Progress) -> AgentflowError:
    project = progress.project
    again = f"agentflow run {shlex.quote(str(project))}"
    console = (project / CONSOLE_LOG).read_text(encoding="utf-8", errors="replace")
    if "LockException" not in console:
        retire(str(project / SUMMARY))
    if failures := list(progress.failures.values()):
        lines = [*map(str, failures[:SHOWN_FAILURES])]
        if not all(failure.tail() for failure in failures):
            lines.append(f"Snakemake's own output is in {project / CONSOLE_LOG}.")
        lines += [f"{len(failures) - SHOWN_FAILURES} more jobs failed."] * (len(failures) > SHOWN_FAILURES)
        lines.append(
            f"Finished work is kept, and settings are in {project / 'config/config.yaml'}. To go on: {again}"
        )
        is_data = all(failure.stop_reason for failure in failures)
        return (Refused if is_data else AgentflowError)("\n".join(lines))
    if broken := re.search(
        r"Failed to install conda environment from pin file \((.*?)\)\..*\n((?:.*\n){1,12})", console
    ):
        return AgentflowError(
            f"The lock {broken[1]} cannot be installed, and a new solve could change the results.\n"
            f"{broken[2].strip()}\n"
            f"To accept newer packages, run: agentflow lock {shlex.quote(str(project))} --update"
        )
    if deploy.UNREACHABLE.search(console):
        return deploy.channel_error(project, console)
    if data_fault := re.search(r"^\s*DataError(?: in file .*\n|: )(.*)", console, re.MULTILINE):
        return Refused(data_fault[1].strip())
    if schema_fault := re.search(r"ValidationError: (.*)(?s:.*?)On (instance.*):", console):
        place = ".".join(re.findall(r"\['?([^]']*)'?\]", schema_fault[2]))
        return Refused(
            f"A setting in {project / 'config'} is wrong, at {place or 'the top'}: {schema_fault[1]}"
        )
    if "LockException" in console:
        return AgentflowError(
            f"{project} is locked by another run. If none is running, run `snakemake --unlock` there."
        )
    tail = "\n".join(console.strip().splitlines()[-15:])
    return AgentflowError(f"Snakemake failed. The end of {project / CONSOLE_LOG}:\n{tail}")
