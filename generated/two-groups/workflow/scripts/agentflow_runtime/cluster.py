"""Threads, memory and time for each job: by input size, raised by repairs, within the site's limits."""

import math
import os
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

import psutil

from .folders import config_section
from .partitions import read_partitions
from .repairs import read_repairs

Amount = Callable[..., int]


class Cluster:
    def __init__(self, workflow: Any) -> None:
        self._workflow, self._settings = workflow, workflow.resource_settings
        self._site = config_section("slurm")
        self.scales = {step: scale for repair in read_repairs(Path()) for step, scale in repair.scale.items()}
        if not workflow.is_main_process:
            return
        if self._settings.nodes and self._settings.max_threads:
            # The default profile's `cores: all` would hold cluster jobs to the size of the submit host.
            workflow.register_resource("_cores", self._settings.max_threads)
        elif not self._settings.nodes and "mem_mb" not in workflow.global_resources:
            # So that a job which needs more memory has fewer others beside it.
            workflow.register_resource("mem_mb", psutil.virtual_memory().total // 10**6)

    @cached_property
    def _offered(self) -> dict[str, float]:
        """The most that the partitions in question give to one job."""
        if not (self._workflow.is_main_process and self._settings.nodes):
            return {}
        partitions = list(read_partitions().values())
        if named := [self._site[key] for key in ("partition", "gpu_partition") if key in self._site]:
            partitions = [item for item in partitions if item.name in ",".join(named).split(",")]
        elif (
            "slurm_partition"
            not in f"{self._settings.default_resources} {self._settings.overwrite_resources}"
        ):
            partitions = [item for item in partitions if item.is_default]
        return {
            "threads": max((item.threads for item in partitions), default=math.inf),
            "mem_mb": max((item.mem_mb for item in partitions), default=math.inf),
            "runtime": max((item.minutes or math.inf for item in partitions), default=math.inf),
        }

    def limit(self, resource: str) -> float:
        return min(float(self._site.get(f"max_{resource}", math.inf)), self._offered.get(resource, math.inf))

    def _scaled(self, resource: str, amount: float, step: str, attempt: int, most: float = math.inf) -> int:
        factor = self.scales.get(step, {}).get(resource, 1) * max(1, attempt)
        return int(min(amount * factor + 1e-6, most, self.limit(resource)))

    def threads(self, most: int, mb_each: float) -> Amount:
        def amount(wildcards: Any, input: Any, rulename: str, attempt: int) -> int:
            wanted = math.ceil(_gigabytes(input, None) * 1000 / mb_each)
            return self._scaled("threads", max(1, wanted), rulename, attempt, most)

        return amount

    def memory(self, base: int, per_gb: float = 0, per_thread: int = 0, of: str | None = None) -> Amount:
        def amount(wildcards: Any, input: Any, threads: int, rulename: str, attempt: int) -> int:
            usual = base + per_gb * _gigabytes(input, of) + per_thread * threads
            return self._scaled("mem_mb", int(usual), rulename, attempt)

        return amount

    def minutes(self, base: int, per_gb: float = 0, of: str | None = None) -> Amount:
        def amount(wildcards: Any, input: Any, rulename: str, attempt: int) -> int:
            return self._scaled("runtime", int(base + per_gb * _gigabytes(input, of)), rulename, attempt)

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
