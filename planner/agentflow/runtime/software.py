"""Where a workflow finds conda, its environments and its images, however Snakemake was started."""

import hashlib
import json
import os
import shlex
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .errors import DataError
from .folders import cache_dir, config_section, fetched_conda

ENVS = "workflow/envs"
DEFINITIONS = "workflow/containers"
# Passes the user's own Apptainer options on to the sandbox of custom scripts.
EXEC_ARGS = "AGENTFLOW_EXEC_ARGS"


def find_conda() -> str | None:
    # The mark is written last, so an interrupted download is never taken for a conda.
    fetched = str(fetched_conda() / "condabin" / "conda") if (fetched_conda() / "complete").exists() else None
    return shutil.which("conda") or fetched


def lock_stamp(environment: Path) -> str:
    """The first line of a lock, which ties it to the environment file that it was solved from."""
    text = environment.read_text(encoding="utf-8")
    return f"# Solved for {environment.name} with SHA-256 {hashlib.sha256(text.encode()).hexdigest()}\n"


def is_current(lock: Path) -> bool:
    environment = lock.with_name(f"{lock.name.partition('.')[0]}.yaml")
    return lock.is_file() and lock.read_text(encoding="utf-8").startswith(lock_stamp(environment))


def image_path(project: Path, env: str) -> Path:
    """Named by what goes into it, so that projects with the same lock share one image."""
    sources = [project / DEFINITIONS / f"{env}.def", *sorted((project / ENVS).glob(f"{env}.linux-*.pin.txt"))]
    content = b"".join(path.read_bytes() for path in sources if path.is_file())
    return cache_dir() / "images" / f"{env}-{hashlib.sha256(content).hexdigest()[:16]}.sif"


class Software:
    """Fills in what the command line and the profiles left open."""

    def __init__(self, workflow: Any, input_folders: Callable[[], list[str]]) -> None:
        settings = workflow.deployment_settings
        methods = {method.name.lower() for method in settings.deployment_method}
        self._in_containers = "apptainer" in methods
        # One folder for all projects, so that each environment is built once.
        settings.conda_prefix = settings.conda_prefix or cache_dir() / "envs"
        settings.apptainer_prefix = settings.apptainer_prefix or cache_dir() / "images"
        if not shutil.which("conda") and (conda := find_conda()):
            os.environ["PATH"] += os.pathsep + os.path.dirname(conda)
        indexes = cache_dir() / "indexes"
        for prefix in ("", "APPTAINERENV_", "SINGULARITYENV_"):
            os.environ[f"{prefix}AGENTFLOW_INDEXES"] = str(indexes)
        os.environ[EXEC_ARGS] = json.dumps(config_section("apptainer").get("exec_args", []))
        if methods:
            _shut_out_user_libraries()
            _check_locks()
        # A cluster job gets the main process's arguments passed on.
        if self._in_containers and workflow.is_main_process:
            indexes.mkdir(parents=True, exist_ok=True)
            settings.apptainer_args = (
                f"{settings.apptainer_args} {shlex.join(_container_args(input_folders(), indexes))}"
            )

    def image(self, env: str) -> str | None:
        if not self._in_containers:
            return None
        if not (path := image_path(Path(), env)).exists():
            raise DataError(
                f"The image for {env} is not built. Run `agentflow containerize .`, or in this folder: "
                f"apptainer build {path} {DEFINITIONS}/{env}.def"
            )
        return str(path)


def _shut_out_user_libraries() -> None:
    """They would take the place of an environment's own."""
    for name in ("PYTHONPATH", "PYTHONHOME", "R_LIBS", "R_LIBS_SITE", "PERL5LIB"):
        os.environ.pop(name, None)
    os.environ.update(
        PYTHONNOUSERSITE="1", R_LIBS_USER=os.devnull, R_ENVIRON_USER=os.devnull, R_PROFILE_USER=os.devnull
    )


def _check_locks() -> None:
    """Snakemake would use an outdated lock, and ignore the change to its environment."""
    for environment in Path(ENVS).glob("*.yaml"):
        for lock in Path(ENVS).glob(f"{environment.stem}.*.pin.txt"):
            if not is_current(lock):
                raise DataError(
                    f"{environment} has changed since it was locked. Run `agentflow lock .`, or delete {lock}."
                )


def _container_args(input_folders: list[str], indexes: Path) -> list[str]:
    project = os.getcwd()
    outside = [folder for folder in input_folders if not Path(folder).is_relative_to(project)]
    # The writable folders come last, as they may lie inside a folder of inputs.
    mounts = [
        *(mount_option(folder) + ",readonly" for folder in outside),
        mount_option(project),
        mount_option(str(indexes)),
    ]
    return [
        "--cleanenv",
        *(word for mount in mounts for word in ("--mount", mount)),
        *json.loads(os.environ[EXEC_ARGS]),
    ]


def mount_option(folder: str) -> str:
    """Unlike --bind, this form can hold commas and colons."""
    escaped = folder.replace('"', '""')
    return f'type=bind,"source={escaped}","destination={escaped}"'
