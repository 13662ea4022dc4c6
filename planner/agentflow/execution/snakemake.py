"""Start Snakemake as a user would, follow its events, and end it cleanly."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from pathlib import Path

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
    with (project / CONSOLE_LOG).open("wb") as console, (project / EVENTS).open("w+b") as events, _ended_like_ctrl_c():
        # In a session of its own, Snakemake gets exactly one signal, from us, however we are stopped.
        process = subprocess.Popen(
            command, cwd=project, env=environment, stdin=subprocess.DEVNULL, stdout=console, stderr=console, start_new_session=True
        )
        pending = b""
        try:
            while process.returncode is None:
                with contextlib.suppress(subprocess.TimeoutExpired):
                    process.wait(POLL_SECONDS)
                *lines, pending = (pending + events.read()).split(b"\n")
                for line in lines:
                    progress.take(json.loads(line))
                watch(progress)
        finally:
            if process.poll() is None:
                _stop(process)
    return process.returncode


def _stop(process: "subprocess.Popen[bytes]") -> None:
    """SIGINT makes Snakemake cancel its jobs and remove their partial outputs and its lock; SIGTERM does not."""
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
    wanted = [signal.SIGINT, signal.SIGTERM, *[signal.SIGHUP] * (signal.getsignal(signal.SIGHUP) != signal.SIG_IGN)]
    numbers = wanted if threading.current_thread() is threading.main_thread() else []
    before = {number: signal.signal(number, signal.default_int_handler) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
