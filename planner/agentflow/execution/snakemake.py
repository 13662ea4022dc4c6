"""Start Snakemake as a user would, follow its events, and end it cleanly."""

import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO

import psutil

from agentflow.execution.progress import Progress

CONSOLE_LOG = ".agentflow/snakemake.log"
EVENTS = ".agentflow/events.jsonl"
POLL_SECONDS = 0.05
CLEANUP_SECONDS = 60

Watcher = Callable[[Progress], None]


def run_snakemake(progress: Progress, options: list[str], watch: Watcher) -> int:
    """Returns Snakemake's exit code. On Ctrl-C its jobs are ended before KeyboardInterrupt is raised."""
    project = progress.project
    (project / EVENTS).parent.mkdir(exist_ok=True)
    command = [sys.executable, "-m", "snakemake", *options, "--logger", "agentflow"]
    # Jobs on a cluster start Snakemake by name, and host tools may be installed beside it.
    path = os.pathsep.join([os.environ.get("PATH", os.defpath), str(Path(sys.executable).parent)])
    environment = os.environ | {"AGENTFLOW_EVENTS": str((project / EVENTS).absolute()), "PATH": path}
    with (
        (project / CONSOLE_LOG).open("wb") as console,
        (project / EVENTS).open("w+b") as events,
        _ended_like_ctrl_c(),
    ):
        # In a session of its own, Snakemake gets exactly one signal, from us, however we are stopped.
        process = subprocess.Popen(
            command,
            cwd=project,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=console,
            stderr=console,
            start_new_session=True,
        )
        try:
            while process.returncode is None:
                with contextlib.suppress(subprocess.TimeoutExpired):
                    process.wait(POLL_SECONDS)
                _take_events(events, progress)
                watch(progress)
        finally:
            if process.poll() is None:
                _take_events(events, progress)
                unfinished = dict(progress.running)
                _stop(process)
                _take_events(events, progress)
                _remove_partial_outputs(progress, unfinished)
    return process.returncode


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


def _stop(process: "subprocess.Popen[bytes]") -> None:
    """SIGINT makes Snakemake cancel its jobs and remove its lock; SIGTERM does not."""
    descendants = psutil.Process(process.pid).children(recursive=True)
    os.killpg(process.pid, signal.SIGINT)
    with contextlib.suppress(subprocess.TimeoutExpired, KeyboardInterrupt):
        process.wait(CLEANUP_SECONDS)
    # Background jobs of a shell ignore SIGINT.
    for descendant in descendants:
        with contextlib.suppress(psutil.NoSuchProcess):
            descendant.kill()
    process.kill()
    process.wait()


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
