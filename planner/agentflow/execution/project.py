"""One run of a project: get its software ready, and see Snakemake through."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from agentflow.execution import deploy, slurm
from agentflow.execution.failures import workflow_error
from agentflow.execution.occupancy import adopt_orphan, clear_stale_lock
from agentflow.execution.progress import Failure, Progress
from agentflow.execution.snakemake import CONSOLE_LOG, Watcher, run_snakemake
from agentflow.model.errors import AgentflowError, Refused
from agentflow.model.workflow import Software
from agentflow.runtime.folders import config_file
from agentflow.runtime.project import retire
from agentflow.settings import Slurm, load_settings

SUMMARY = "results/summary.md"


@dataclass(frozen=True)
class Launch:
    software: Software
    # The project's earlier results came from other software.
    is_switch: bool
    cores: int | None
    profile: str | None


def run_once(progress: Progress, launch: Launch, watch: Watcher) -> list[Failure]:
    """Returns the jobs that failed. Any other failure is raised."""
    project = progress.project

    def say(phase: str) -> None:
        progress.phase = phase
        watch(progress)

    options = ["--cores", str(launch.cores)] * bool(launch.cores)
    if launch.profile:
        options += ["--profile", _checked_profile(project, launch.profile)]
    if launch.software == "conda":
        deploy.prepare_conda(project, launch.is_switch, say)
    elif launch.software == "apptainer":
        deploy.containerize(project, True, say)
    elif not launch.profile:  # A cluster's nodes may have what this machine lacks.
        deploy.prepare_host(project)
    # A Snakemake that was only starting when its agentflow was killed shows itself by its lock.
    for _ in range(2):
        adopt_orphan(progress, watch)
        clear_stale_lock(progress)
        progress.start_over()
        say(
            "Starting Snakemake" + ", and building any environment that is new" * (launch.software == "conda")
        )
        if not run_snakemake(progress, options, watch) and (project / SUMMARY).is_file():
            return []
        if b"LockException" not in (project / CONSOLE_LOG).read_bytes():
            retire(str(project / SUMMARY))
            break
    if not progress.failures:
        raise workflow_error(project, project / CONSOLE_LOG)
    return list(progress.failures.values())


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
