"""What the verbs share: their paths, and errors of the data as refusals."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import get_args

from agentflow.model.errors import AgentflowError, Refused, UsageError
from agentflow.model.workflow import Software
from agentflow.runtime.errors import DataError

PathLike = str | os.PathLike[str]


@contextlib.contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except DataError as error:
        raise Refused(str(error)) from error
    except OSError as error:
        raise AgentflowError(
            f"{error.filename}: {error.strerror}." if error.filename else str(error)
        ) from error


def existing(path: PathLike, what: str) -> Path:
    if not os.path.exists(path):
        raise UsageError(f"{what} {path} does not exist.")
    return Path(path)


def existing_file(path: PathLike, what: str) -> Path:
    if not existing(path, what).is_file():
        raise UsageError(f"{what} must be a file, and {path} is not.")
    return Path(path)


def is_project(folder: Path) -> bool:
    return (folder / "workflow/Snakefile").is_file() and (folder / "config/config.yaml").is_file()


def existing_project(path: PathLike) -> Path:
    if not is_project(existing(path, "The project")):
        raise UsageError(
            f"{path} is no project: it has no workflow/Snakefile. Make one with `agentflow plan`."
        )
    return Path(path)


def project_folder(source: Path, output: PathLike | None) -> Path:
    name = source.resolve().parent.name if source.stem in ("question", "plan") else source.stem
    return Path(output) if output else Path("generated", name or source.stem)


def check_software(software: Software | None) -> None:
    if software not in (None, *get_args(Software)):
        raise UsageError(f"software must be one of {', '.join(get_args(Software))}.")
