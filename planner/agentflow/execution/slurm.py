"""Ask a SLURM cluster what it offers, and compare that with the user's config."""

import getpass
import json
from dataclasses import dataclass

from agentflow.runtime.errors import some
from agentflow.runtime.partitions import Partition, ask_slurm, read_partitions
from agentflow.settings import Slurm


@dataclass(frozen=True)
class Offer:
    partitions: dict[str, Partition]
    # Empty where there is no accounting, or it cannot be read.
    accounts: list[str]


def probe() -> Offer:
    accounts = ask_slurm(
        "sacctmgr",
        "--noheader",
        "--parsable2",
        "show",
        "associations",
        f"user={getpass.getuser()}",
        "format=account",
    )
    return Offer(read_partitions(), sorted(set(filter(None, accounts))))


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
