"""Pin a project's environments with conda-lock, pip packages included."""

import hashlib
import json
import os
import platform
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from agentflow.catalog import load_catalog
from agentflow.execution.commands import run_command
from agentflow.execution.conda import ensure_conda
from agentflow.runtime.atomic import put
from agentflow.runtime.folders import cache_dir
from agentflow.runtime.software import ENVS, is_current, lock_stamp
from agentflow.settings import bundled

SOLVE_SECONDS = 1200
PLATFORMS = ("linux-64", "linux-aarch64", "linux-ppc64le", "osx-64", "osx-arm64")


def this_platform() -> str:
    machine = platform.machine()
    return f"{'osx' if sys.platform == 'darwin' else 'linux'}-{'64' if machine == 'x86_64' else machine}"


def lock_path(environment: Path, target: str) -> Path:
    return environment.with_name(f"{environment.stem}.{target}.pin.txt")


def environments(project: Path) -> list[Path]:
    return sorted((project / ENVS).glob("*.yaml"))


def locks_to_solve(project: Path, platforms: list[str], update: bool = False) -> list[tuple[Path, str]]:
    """For these platforms, and for any that the project was locked for before."""
    return [
        (environment, target)
        for environment in environments(project)
        for target in PLATFORMS
        if (target in platforms or lock_path(environment, target).exists())
        and (update or not is_current(lock_path(environment, target)))
    ]


def lock_project(project: Path, platforms: list[str], update: bool = False) -> list[Path]:
    """Returns the locks that were written. Either all are, or none."""
    wanted = locks_to_solve(project, platforms, update)
    with ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
        texts = list(pool.map(lambda item: lock_text(item[0], item[1], update), wanted))
    script = bundled("rule_templates", "project", "post-deploy.sh").read_text(encoding="utf-8")
    for (environment, target), text in zip(wanted, texts, strict=True):
        if not (post_deploy := environment.with_suffix(".post-deploy.sh")).exists():
            put(post_deploy, script + _tryouts(environment.stem))
        put(lock_path(environment, target), text)
    return [lock_path(*item) for item in wanted]


def _tryouts(env: str) -> str:
    """Of all the catalog's tools, not only the project's, so that projects share the built environment."""
    tools = [tool for tool in load_catalog().tools.values() if tool.env == env]
    return "".join(
        f"try_out {program}\n" for program in sorted({name for tool in tools for name in tool.programs})
    )


def lock_text(environment: Path, target: str, update: bool) -> str:
    """A solve is remembered, so that later projects get the same lock and share its built environment."""
    stamp = lock_stamp(environment)
    remembered = cache_dir() / "locks" / f"{hashlib.sha256(stamp.encode()).hexdigest()[:16]}.{target}.txt"
    if update or not remembered.exists():
        put(remembered, stamp + _solve(environment, target))
    return remembered.read_text(encoding="utf-8")


def _solve(environment: Path, target: str) -> str:
    # conda-lock would otherwise download its list of names that differ between PyPI and conda.
    names = json.loads(bundled("envs", "pypi-names.json").read_text(encoding="utf-8"))
    with tempfile.TemporaryDirectory() as folder:
        lookup = Path(folder, "names.json")
        lookup.write_text(
            json.dumps({pypi: {"conda_name": conda, "pypi_name": pypi} for pypi, conda in names.items()})
        )
        command: list[str | Path] = [
            sys.executable,
            "-m",
            "conda_lock",
            "lock",
            "--file",
            environment.absolute(),
        ]
        command += [
            "--platform",
            target,
            "--kind",
            "explicit",
            "--filename-template",
            "lock.txt",
            "--strip-auth",
        ]
        command += ["--conda", ensure_conda(), "--pypi_to_conda_lookup_file", f"file://{lookup}"]
        run_command(f"Locking {environment.name} for {target}", command, SOLVE_SECONDS, cwd=Path(folder))
        return Path(folder, "lock.txt").read_text(encoding="utf-8")
