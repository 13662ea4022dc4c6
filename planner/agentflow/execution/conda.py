"""Find conda, or fetch it into agentflow's cache."""

import asyncio
import shutil

from agentflow.model.errors import AgentflowError
from agentflow.runtime.deadline import within
from agentflow.runtime.folders import cache_dir, fetched_conda
from agentflow.runtime.software import find_conda

# The oldest that Snakemake accepts.
SPEC = "conda >=24.7.1"
FETCH_SECONDS = 900


def ensure_conda() -> str:
    from filelock import FileLock

    cache_dir().mkdir(parents=True, exist_ok=True)
    try:
        # Two runs may find it missing at the same time.
        with FileLock(cache_dir() / "conda.lock", timeout=FETCH_SECONDS):
            if not find_conda():
                shutil.rmtree(fetched_conda(), ignore_errors=True)
                within(FETCH_SECONDS, lambda: asyncio.run(_install()))
                (fetched_conda() / "complete").touch()
    except Exception as error:  # py-rattler's errors have no common base.
        raise AgentflowError(
            f"conda is not installed, and could not be fetched from conda-forge: {error or 'timed out'}\n"
            "Install Miniforge, or add --software host to take programs from PATH."
        ) from error
    return str(find_conda())


async def _install() -> None:
    import rattler

    gateway = rattler.Gateway(cache_dir=cache_dir() / "repodata")
    records = await rattler.solve(["conda-forge"], [SPEC], gateway=gateway, virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, target_prefix=fetched_conda(), cache_dir=cache_dir() / "packages", show_progress=False)
