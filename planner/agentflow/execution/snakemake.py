"""Start Snakemake as a user would, follow its events, and end it cleanly."""

import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO

import psutil

from agentflow.execution.progress import Progress
from agentflow.runtime.atomic import put
from agentflow.runtime.events import EVENTS, FOLLOWED
from agentflow.runtime.processes import is_alive, kill, tree

CONSOLE_LOG = ".agentflow/snakemake.log"
POLL_SECONDS = 0.05
CLEANUP_SECONDS = 60

Watcher = Callable[[Progress], None]


def run_snakemake(progress: Progress, options: list[str], watch: Watcher) -> int:
    """Returns Snakemake's exit code. On Ctrl-C its jobs are ended before KeyboardInterrupt is raised."""
    project = progress.project
    put(project / EVENTS, "")
    command = [sys.executable, "-m", "snakemake", *options, "--logger", "agentflow"]
    # Jobs on a cluster start Snakemake by name, and host tools may be installed beside it.
    path = os.pathsep.join([os.environ.get("PATH", os.defpath), str(Path(sys.executable).parent)])
    with (project / CONSOLE_LOG).open("wb") as console, _ended_like_ctrl_c():
        # In a session of its own, Snakemake gets exactly one signal, from us, however we are stopped.
        process = psutil.Popen(
            command,
            cwd=project,
            env=os.environ | {FOLLOWED: "1", "PATH": path},
            stdin=subprocess.DEVNULL,
            stdout=console,
            stderr=console,
            start_new_session=True,
        )
        follow(process, progress, watch)
    return process.wait() or 0


def follow(process: psutil.Process, progress: Progress, watch: Watcher) -> None:
    """Until this Snakemake ends, which need not be our own child."""
    with (progress.project / EVENTS).open("rb") as events, _ended_like_ctrl_c():
        try:
            is_running = True
            while is_running:
                time.sleep(POLL_SECONDS)
                is_running = is_alive(process)
                _take_events(events, progress)
                watch(progress)
        finally:
            if is_alive(process):
                _take_events(events, progress)
                unfinished = dict(progress.running)
                _stop(process)
                _take_events(events, progress)
                _remove_partial_outputs(progress, unfinished)


def latest_run(project: Path) -> Progress:
    """As far as its events tell. Plain snakemake leaves only its failures there."""
    progress = Progress(project)
    with contextlib.suppress(FileNotFoundError), (project / EVENTS).open("rb") as events:
        _take_events(events, progress)
    return progress


def _take_events(events: BinaryIO, progress: Progress) -> None:
    while (line := events.readline()).endswith(b"\n"):
        progress.take(json.loads(line))
    events.seek(-len(line), os.SEEK_CUR)  # A line that is still being written.


def _remove_partial_outputs(progress: Progress, unfinished: dict[int, str]) -> None:
    """Snakemake only marks them as incomplete, and they would look like results."""
    for job_id, job in unfinished.items():
        for path in (
            progress.project / name for name in progress.outputs[job_id] if job not in progress.finished
        ):
            shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)


def _stop(process: psutil.Process) -> None:
    """SIGINT makes Snakemake cancel its jobs and remove its lock; SIGTERM does not."""
    processes = tree(process)
    os.killpg(process.pid, signal.SIGINT)
    deadline = time.monotonic() + CLEANUP_SECONDS
    with contextlib.suppress(KeyboardInterrupt):
        while is_alive(process) and time.monotonic() < deadline:
            time.sleep(POLL_SECONDS)
    # Background jobs of a shell ignore SIGINT.
    kill(processes)


@contextlib.contextmanager
def _ended_like_ctrl_c() -> Iterator[None]:
    # SIGINT is among them because an ignored one, as in a shell's background job, would be inherited.
    wanted = [
        signal.SIGINT,
        signal.SIGTERM,
        *[signal.SIGHUP] * (signal.getsignal(signal.SIGHUP) != signal.SIG_IGN),
    ]
    numbers = wanted if threading.current_thread() is threading.main_thread() else []
    before = {number: signal.signal(number, signal.default_int_handler) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
