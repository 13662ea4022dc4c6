"""Install programs from conda-forge without conda: python -m agentflow.execution.fetch FOLDER SPEC...

A process of its own, so that a download can be timed out, and because py-rattler's threads
can crash the interpreter as it shuts down.
"""

import asyncio
import os
import shutil
import sys
from pathlib import Path

import rattler

from agentflow.runtime.folders import cache_dir


async def install(folder: Path, specs: list[str]) -> None:
    gateway = rattler.Gateway(cache_dir=cache_dir() / "repodata")
    records = await rattler.solve(
        ["conda-forge"], specs, gateway=gateway, virtual_packages=rattler.VirtualPackage.detect()
    )
    await rattler.install(
        records, target_prefix=folder, cache_dir=cache_dir() / "packages", show_progress=False
    )


if __name__ == "__main__":
    target = Path(sys.argv[1]).absolute()
    if not (target / "complete").exists():
        shutil.rmtree(target, ignore_errors=True)
        sys.tracebacklimit = 0
        asyncio.run(install(target, sys.argv[2:]))
        (target / "complete").touch()
    os._exit(0)
