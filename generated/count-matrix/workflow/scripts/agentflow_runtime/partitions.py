"""What a SLURM cluster's partitions offer."""

import re
import subprocess
from dataclasses import dataclass

SECONDS = 15


@dataclass(frozen=True)
class Partition:
    """With the threads and memory of its largest node."""

    name: str
    is_default: bool
    threads: int
    mem_mb: int
    minutes: int | None
    gpus: str


def ask_slurm(*command: str) -> list[str]:
    """The lines of the answer; none if the program is absent, fails or takes too long."""
    try:
        return subprocess.check_output(
            command, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL, text=True, timeout=SECONDS
        ).splitlines()
    except (OSError, subprocess.SubprocessError):
        return []


def read_partitions() -> dict[str, Partition]:
    partitions = {}
    rows = (
        line.split("|") for line in ask_slurm("sinfo", "--noheader", "--exact", "--format=%P|%c|%m|%l|%G")
    )
    for name, threads, memory, time, gres in sorted(
        (row for row in rows if len(row) == 5), key=lambda row: int(row[2].rstrip("+"))
    ):
        limit = re.fullmatch(r"(?:(\d+)-)?(?:(\d+):)?(\d+):\d+", time)
        minutes = int(limit[1] or 0) * 1440 + int(limit[2] or 0) * 60 + int(limit[3]) if limit else None
        gpus = gres if "gpu" in gres else ""
        partitions[name.rstrip("*")] = Partition(
            name.rstrip("*"),
            name.endswith("*"),
            int(threads.rstrip("+")),
            int(memory.rstrip("+")),
            minutes,
            gpus,
        )
    return partitions
