"""Find conda, or fetch it into agentflow's cache."""

import sys

from filelock import FileLock

from agentflow.execution.commands import CommandFailed, run_command
from agentflow.model.errors import AgentflowError
from agentflow.runtime.folders import cache_dir, fetched_conda
from agentflow.runtime.software import find_conda

# The oldest that Snakemake accepts.
SPEC = "conda >=24.7.1"
FETCH_SECONDS = 900


def ensure_conda() -> str:
    if not find_conda():
        cache_dir().mkdir(parents=True, exist_ok=True)
        command = [sys.executable, "-m", "agentflow.execution.fetch", str(fetched_conda()), SPEC]
        try:
            # Two runs may find it missing at the same time.
            with FileLock(cache_dir() / "conda.lock", timeout=FETCH_SECONDS):
                run_command("Fetching conda from conda-forge", command, FETCH_SECONDS)
        except CommandFailed as error:
            raise AgentflowError(
                f"{error}\nInstall Miniforge, or add --software host to take programs from PATH."
            ) from error
    return str(find_conda())
