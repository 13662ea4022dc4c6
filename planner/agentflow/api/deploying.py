"""lock and containerize: pin a project's software, and put it into images."""

from collections.abc import Iterable
from pathlib import Path

from agentflow.api.common import PathLike, existing_project, plain_errors
from agentflow.execution import deploy
from agentflow.execution.locks import PLATFORMS, this_platform
from agentflow.model.errors import UsageError, suggest


def lock(
    project: PathLike,
    *,
    platforms: Iterable[str] = (),
    update: bool = False,
    on_step: deploy.Say = lambda text: None,
) -> list[Path]:
    """Pin every environment that has no current lock, or with `update`, all anew. Returns the locks written."""
    wanted = list(platforms) or [this_platform()]
    if unknown := [name for name in wanted if name not in PLATFORMS]:
        raise UsageError(f"There is no platform {unknown[0]}. {suggest('', PLATFORMS)}")
    with plain_errors():
        return deploy.lock(existing_project(project), wanted, update, on_step)


def containerize(
    project: PathLike, *, build: bool = True, on_step: deploy.Say = lambda text: None
) -> list[Path]:
    """Write an image definition for each environment from its lock, and build it. Returns what was made."""
    with plain_errors():
        return deploy.containerize(existing_project(project), build, on_step)
