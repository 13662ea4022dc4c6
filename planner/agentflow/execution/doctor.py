"""What this machine has and lacks. Nothing is installed, and only the cluster is asked."""

import importlib.metadata
import os
import platform
import shutil
from dataclasses import dataclass

from agentflow.catalog import Catalog
from agentflow.execution import host, slurm
from agentflow.execution.images import find_apptainer
from agentflow.runtime.folders import cache_dir, config_file
from agentflow.runtime.software import find_conda
from agentflow.settings import Settings


@dataclass(frozen=True)
class Check:
    name: str
    ok: bool
    found: str
    advice: str = ""


def examine(catalog: Catalog, settings: Settings) -> list[Check]:
    programs = {name: package for tool in catalog.tools.values() for name, package in tool.programs.items()}
    absent = host.missing_programs(programs)
    modules = host.missing_modules(module for tool in catalog.tools.values() for module in tool.modules)
    return [
        Check("Python", True, platform.python_version()),
        Check("Snakemake", True, importlib.metadata.version("snakemake")),
        _found("conda", find_conda(), "`agentflow run` fetches it into the cache when it is first needed."),
        _found(
            "Apptainer", find_apptainer(), "Needed only for --software apptainer; singularity serves too."
        ),
        _slurm(settings),
        _all_present("host programs", [*absent], f"Needed only for --software host: {host.apt_line(absent)}"),
        _all_present("host Python packages", modules, f"Needed only for --software host: {host.TOOLS_EXTRA}"),
        _model(settings),
        _cache(),
        Check("config file", True, str(config_file())),
    ]


def _found(name: str, path: str | None, advice: str) -> Check:
    return Check(name, bool(path), path or "not found", "" if path else advice)


def _all_present(name: str, missing: list[str], advice: str) -> Check:
    return Check(
        name, not missing, f"missing {', '.join(missing)}" if missing else "all found", advice * bool(missing)
    )


def _model(settings: Settings) -> Check:
    if not (model := settings.model_for("planning")):
        advice = "The local planner is used. For a model, set AGENTFLOW_MODEL with OPENAI_API_KEY or OPENAI_BASE_URL."
        return Check("model", False, "none named", advice)
    if not (os.environ.get("OPENAI_API_KEY") or os.environ.get("OPENAI_BASE_URL")):
        return Check(
            "model",
            False,
            f"{model}, with no key",
            "Set OPENAI_API_KEY, or OPENAI_BASE_URL for your own server.",
        )
    return Check("model", True, model)


def _slurm(settings: Settings) -> Check:
    if not shutil.which("sbatch"):
        return _found("SLURM", None, "Needed only for --profile slurm; run on a cluster's login node.")
    found = slurm.probe()
    if not found.partitions:
        return Check("SLURM", False, "sinfo lists no partition", "Is the cluster's controller running?")
    faults = slurm.faults(found, settings.slurm)
    advice = [
        *faults,
        f"Settings that fit, for {config_file()}:",
        slurm.suggested_config(found, settings.slurm),
    ]
    return Check("SLURM", not faults, slurm.describe(found), "\n".join(advice))


def _cache() -> Check:
    nearest = next(folder for folder in (cache_dir(), *cache_dir().parents) if folder.exists())
    free = shutil.disk_usage(nearest).free / 1e9
    ok = os.access(nearest, os.W_OK) and free > 5
    advice = "Environments need a few GB that can be written to; AGENTFLOW_HOME moves the cache."
    return Check("cache", ok, f"{cache_dir()} ({free:.0f} GB free)", advice * (not ok))
