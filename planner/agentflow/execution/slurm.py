"""Ask a SLURM cluster what it offers, and compare that with the user's config."""

import getpass
import json
import re
import shutil
from dataclasses import dataclass

from agentflow.execution.commands import CommandFailed, run_command
from agentflow.runtime.errors import some
from agentflow.settings import Slurm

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


@dataclass(frozen=True)
class Offer:
    partitions: dict[str, Partition]
    # Empty where there is no accounting, or it cannot be read.
    accounts: list[str]


def _lines(*command: str) -> list[str]:
    try:
        return run_command(command[0], command, SECONDS).splitlines() if shutil.which(command[0]) else []
    except CommandFailed:
        return []


def probe() -> Offer:
    partitions = {}
    rows = (line.split("|") for line in _lines("sinfo", "--noheader", "--exact", "--format=%P|%c|%m|%l|%G"))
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
    accounts = _lines(
        "sacctmgr",
        "--noheader",
        "--parsable2",
        "show",
        "associations",
        f"user={getpass.getuser()}",
        "format=account",
    )
    return Offer(partitions, sorted(set(filter(None, accounts))))


def describe(offer: Offer) -> str:
    lines = [
        f"partition {item.name}{' (default)' * item.is_default}: {item.threads} threads, {item.mem_mb} MB, "
        + (f"{item.minutes} minutes" if item.minutes else "no time limit")
        + f", {item.gpus}" * bool(item.gpus)
        for item in offer.partitions.values()
    ]
    return "\n".join([*lines, f"accounts: {some(offer.accounts, 20) or 'none listed'}"])


def faults(offer: Offer, site: Slurm) -> list[str]:
    named = [name for value in (site.partition, site.gpu_partition) if value for name in value.split(",")]
    found = [
        f"The cluster has no partition {name}; it has {some(offer.partitions, 20)}."
        for name in named
        if name not in offer.partitions
    ]
    if site.account and offer.accounts and site.account.lower() not in map(str.lower, offer.accounts):
        found.append(f"You have no account {site.account}; yours are {some(offer.accounts, 20)}.")
    return found


def suggested_config(offer: Offer, site: Slurm) -> str:
    partitions = list(offer.partitions.values())
    chosen = offer.partitions.get(site.partition or "") or max(partitions, key=lambda item: item.is_default)
    values = {
        "account": site.account if site.account in offer.accounts else next(iter(offer.accounts), None),
        "partition": chosen.name,
        "max_threads": chosen.threads,
        "max_mem_mb": chosen.mem_mb,
        "max_runtime": chosen.minutes,
        "gpu_partition": next((item.name for item in partitions if item.gpus), None),
    }
    return (
        "slurm: {"
        + ", ".join(f"{name}: {json.dumps(value)}" for name, value in values.items() if value)
        + "}"
    )
