"""Where a workflow finds conda and keeps its environments, however Snakemake was started."""

import os
import shutil
from typing import Any

from .folders import cache_dir, fetched_conda


def find_conda() -> str | None:
    # The mark is written last, so an interrupted download is never taken for a conda.
    fetched = str(fetched_conda() / "condabin" / "conda") if (fetched_conda() / "complete").exists() else None
    return shutil.which("conda") or fetched


def use_shared_software(deployment: Any) -> None:
    """Fill in what the command line and the profiles left open."""
    # One folder for all projects, so that each environment is built once.
    deployment.conda_prefix = deployment.conda_prefix or cache_dir() / "envs"
    if not shutil.which("conda") and (conda := find_conda()):
        os.environ["PATH"] += os.pathsep + os.path.dirname(conda)
    if deployment.deployment_method:
        # The user's own libraries would otherwise take the place of an environment's.
        for name in ("PYTHONPATH", "PYTHONHOME", "R_LIBS", "PERL5LIB"):
            os.environ.pop(name, None)
        os.environ.update(PYTHONNOUSERSITE="1", R_LIBS_USER="-", R_ENVIRON_USER="-", R_PROFILE_USER="-")
