"""Ends jobs that hang. It is a thread of whichever Snakemake starts their commands, also inside a cluster job.

From there it sees every kind of job, in any environment or container, and costs a job nothing.
"""

import contextlib
import os
import threading
import time

import psutil

from .errors import Stalled, some
from .processes import Stillness, Usage, kill, tree

LONGEST_PAUSE = 10


def start_watchdog(idle_minutes: float) -> None:
    threading.Thread(target=_watch, args=[60 * idle_minutes], daemon=True).start()


def _watch(limit: float) -> None:
    pause = min(LONGEST_PAUSE, limit / 8)
    logs = os.path.realpath("logs") + os.sep
    watched: dict[psutil.Process, Stillness] = {}
    while True:
        time.sleep(pause)
        watched = {child: watched.get(child) or Stillness(limit) for child in psutil.Process().children()}
        for child, stillness in watched.items():
            with contextlib.suppress(psutil.Error, OSError):
                processes = tree(child)
                # A job is known by its open log. Other children, such as srun, wait by right.
                log = _open_file(processes, logs)
                if log and stillness.is_too_long(Usage.of(processes), os.path.getsize(log), pause):
                    _end_stalled(processes, log, limit)


def _open_file(processes: list[psutil.Process], folder: str) -> str | None:
    for process in processes:
        with contextlib.suppress(psutil.Error):
            for file in process.open_files():
                if file.path.startswith(folder):
                    return file.path
    return None


def _end_stalled(processes: list[psutil.Process], log: str, limit: float) -> None:
    waiting = some(dict.fromkeys(process.name() for process in processes if not process.children()))
    try:
        with open(log, "a", encoding="utf-8") as file:
            file.write(f"\n{Stalled.after(limit, waiting).line}\n")
    finally:
        kill(processes)
