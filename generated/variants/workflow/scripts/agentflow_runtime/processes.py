"""What a tree of processes is using, and whether it is doing anything."""

import contextlib
from dataclasses import dataclass

import psutil

# Idle programs still tick: less than this share of one core is no work.
LEAST_CPU_SHARE = 0.002
CLOCK_TICKS = 0.03


def tree(root: psutil.Process) -> list[psutil.Process]:
    try:
        return [root, *root.children(recursive=True)]
    except psutil.Error:
        return []


def is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def kill(processes: list[psutil.Process]) -> None:
    for process in processes:
        with contextlib.suppress(psutil.Error):
            process.kill()


@dataclass
class Usage:
    cpu_seconds: float = 0
    io_bytes: int = 0
    mem_mb: float = 0

    @classmethod
    def of(cls, processes: list[psutil.Process]) -> "Usage":
        usage = cls()
        for process in processes:
            with contextlib.suppress(psutil.Error), process.oneshot():
                usage.cpu_seconds += sum(process.cpu_times()[:4])  # Its own, and its ended children's.
                usage.mem_mb += process.memory_info().rss / 1e6
                if hasattr(process, "io_counters"):  # macOS has none.
                    counters = process.io_counters()
                    usage.io_bytes += counters.read_chars + counters.write_chars + counters.read_bytes
        return usage


class Stillness:
    """Time is counted in looks, not by the clock, so that a suspended machine or job is not taken for stuck."""

    def __init__(self, limit_seconds: float) -> None:
        self._limit = limit_seconds
        self._last = (Usage(cpu_seconds=-1), 0)
        self._seconds = 0.0

    def is_too_long(self, usage: Usage, printed: int, seconds_since_last_look: float) -> bool:
        before, printed_before = self._last
        worked = abs(usage.cpu_seconds - before.cpu_seconds) > CLOCK_TICKS + LEAST_CPU_SHARE * self._limit
        if worked or (usage.io_bytes, printed) != (before.io_bytes, printed_before):
            self._last, self._seconds = (usage, printed), 0
        else:
            self._seconds += seconds_since_last_look
        return self._seconds >= self._limit
