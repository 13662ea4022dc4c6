"""One agentflow at a time in a project, and clearing up after a run that was killed."""

import contextlib
import getpass
import os
import shutil
import socket
import time
from collections.abc import Iterator
from pathlib import Path

import psutil
from filelock import FileLock, Timeout

from agentflow.execution.progress import Progress
from agentflow.execution.snakemake import Watcher, follow
from agentflow.model.errors import Refused
from agentflow.runtime.errors import some
from agentflow.runtime.partitions import ask_slurm
from agentflow.runtime.presence import JOB_OF, present
from agentflow.runtime.processes import is_alive, kill, tree
from agentflow.runtime.repairs import Repair, add_repair

LOCKS = ".snakemake/locks"
LEAVING_SECONDS = 120


@contextlib.contextmanager
def occupied(project: Path) -> Iterator[None]:
    """The system frees this lock when its owner dies, so it is never stale. A thread may take it again."""
    if project.is_file():
        raise Refused(f"{project} is a file, so it cannot hold a project.")
    path = project.resolve() / ".agentflow" / "lock"
    made = [folder for folder in path.parents if not folder.exists()]
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(path, timeout=0, is_singleton=True).acquire()
    except Timeout:
        raise Refused(f"Another agentflow is at work in {project}. Wait until it ends, or stop it.") from None
    try:
        with held:
            yield
    finally:
        if made and not any(
            item != path for item in path.parent.iterdir()
        ):  # A refused question leaves nothing.
            path.unlink(missing_ok=True)
            for folder in made:
                with contextlib.suppress(OSError):
                    folder.rmdir()


def adopt_orphan(progress: Progress, watch: Watcher) -> None:
    """When only agentflow was killed, its Snakemake works on, and is followed to its end."""
    for found in present(progress.project):
        if found.is_followed and (process := found.process):
            progress.phase = "Following the run that a killed agentflow left behind"
            watch(progress)
            follow(process, progress, watch)


def require_idle(project: Path) -> None:
    if any(project.glob(f"{LOCKS}/*")) and (owners := present(project)):
        where = f" on {owners[0].host}" * (owners[0].host != socket.gethostname())
        raise Refused(
            f"Snakemake is running in {project} (process {owners[0].pid}{where}). Wait until it ends, or stop it."
        )


def clear_stale_lock(progress: Progress) -> None:
    """Only once the jobs of the dead run are gone, as they would write into the new run's outputs.

    Snakemake has marked those outputs as incomplete, and would redo them in any case.
    """
    require_idle(project := progress.project)
    if not any(project.glob(f"{LOCKS}/*")):
        return
    if jobs := _cluster_jobs(project):
        ask_slurm("scancel", *jobs)
    kill(strays := _local_jobs(project))
    deadline = time.monotonic() + LEAVING_SECONDS
    while left := [*_cluster_jobs(project), *(str(process.pid) for process in strays if is_alive(process))]:
        if time.monotonic() > deadline:
            raise Refused(
                f"Jobs of a killed run in {project} have not ended yet ({some(left)}). Try again later."
            )
        time.sleep(1 if jobs else 0.05)
    shutil.rmtree(project / LOCKS)
    progress.repairs.append(
        Repair("", "A run was killed.", "Its lock was removed, and its unfinished jobs are redone.")
    )
    add_repair(project, progress.repairs[-1])


def _cluster_jobs(project: Path) -> list[str]:
    """Snakemake's jobs carry their rule in the comment; others in this folder are the user's own."""
    lines = ask_slurm("squeue", "--noheader", f"--user={getpass.getuser()}", "--format=%i|%Z|%k")
    return [line.partition("|")[0] for line in lines if f"|{project.resolve()}|rule_" in line]


def _local_jobs(project: Path) -> list[psutil.Process]:
    own = {os.getpid(), *(parent.pid for parent in psutil.Process().parents())}
    return [
        member
        for process in psutil.process_iter(["environ"])
        if process.pid not in own and (process.info["environ"] or {}).get(JOB_OF) == str(project.resolve())
        for member in tree(process)
    ]
