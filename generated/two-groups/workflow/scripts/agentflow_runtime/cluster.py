"""Threads, memory and time for each job: by input size, more on each attempt, within the site's limits."""

import math
import os
from collections.abc import Callable
from typing import Any

from .folders import config_section

Amount = Callable[..., int]


class Cluster:
    def __init__(self, workflow: Any) -> None:
        limits = workflow.resource_settings
        self._site = config_section("slurm")
        self._is_remote = bool(limits.nodes and limits.max_threads)
        # The default profile's `cores: all` would hold cluster jobs to the size of the submit host.
        if self._is_remote and workflow.is_main_process:
            workflow.register_resource("_cores", limits.max_threads)

    def _capped(self, amount: float, limit: str) -> int:
        return int(min(amount, float(self._site.get(limit, math.inf))))

    def threads(self, most: int, mb_each: float) -> Amount:
        def amount(wildcards: Any, input: Any, attempt: int) -> int:
            wanted = math.ceil(_gigabytes(input, None) * 1000 / mb_each)
            return self._capped(min(most, max(1, wanted) * attempt), "max_threads")

        return amount

    def memory(self, base: int, per_gb: float = 0, per_thread: int = 0, of: str | None = None) -> Amount:
        def amount(wildcards: Any, input: Any, threads: int, attempt: int) -> int:
            return self._capped(
                (base + per_gb * _gigabytes(input, of) + per_thread * threads) * attempt, "max_mem_mb"
            )

        return amount

    def minutes(self, base: int, per_gb: float = 0, of: str | None = None) -> Amount:
        def amount(wildcards: Any, input: Any, attempt: int) -> int:
            return self._capped((base + per_gb * _gigabytes(input, of)) * attempt, "max_runtime")

        return amount

    def placement(self, gpus: int = 0) -> dict[str, Any]:
        """Only what the user has set, so that a site's own profile can supply the rest."""
        site = self._site
        wanted = {
            "slurm_account": site.get("account"),
            "slurm_partition": site.get("partition"),
            "qos": site.get("qos"),
        }
        if gpus:
            wanted["slurm_partition"] = site.get("gpu_partition") or site.get("partition")
            generic = {"gpu": gpus, "gpu_model": site.get("gpu_model")}
            wanted |= {"gres": f"{site['gpu_gres']}:{gpus}"} if "gpu_gres" in site else generic
        return {name: value for name, value in wanted.items() if value}


def _gigabytes(input: Any, port: str | None) -> float:
    files = input.get(port) if port else input
    return sum(map(_size, [files] if isinstance(files, str) else files)) / 1e9


def _size(path: str) -> int:
    if os.path.isdir(path):
        return sum(_size(entry.path) for entry in os.scandir(path))
    # Within a group job, a later step's input does not exist yet; such steps are short.
    return os.path.getsize(path) if os.path.exists(path) else 0
