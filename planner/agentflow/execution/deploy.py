"""Get a project's software ready before any job starts."""

import json
import re
import shlex
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from agentflow.execution import host
from agentflow.execution.commands import CommandFailed
from agentflow.execution.conda import ensure_conda
from agentflow.execution.images import build_image, require_apptainer, write_definition
from agentflow.execution.locks import lock_project, locks_to_solve, this_platform
from agentflow.model.errors import AgentflowError
from agentflow.runtime.software import ENVS, find_conda, image_path
from agentflow.settings import load_settings

Say = Callable[[str], None]
UNREACHABLE = re.compile(
    r"UnavailableInvalidChannel|CondaHTTPError|CondaSSLError|ProxyError|HTTP (000|4\d\d|5\d\d) "
)


@dataclass(frozen=True)
class Needs:
    programs: dict[str, str]
    modules: list[str]
    # The environments that are not replaced by a published image.
    built_envs: list[str]

    @classmethod
    def of(cls, project: Path) -> "Needs":
        outline = json.loads((project / "workflow/resources/outline.json").read_text(encoding="utf-8"))
        return cls(outline["programs"], outline["modules"], outline["built_envs"])


def prepare_host(project: Path) -> None:
    needs = Needs.of(project)
    programs, modules = host.missing_programs(needs.programs), host.missing_modules(needs.modules)
    if programs or modules:
        advice = "".join(f"\n  {line}" for line in host.install_advice(programs, modules))
        raise AgentflowError(
            f"This machine lacks {', '.join([*programs, *modules])}. Use --software conda, or install them:{advice}"
        )
    if said := host.broken_program(needs.programs):
        raise AgentflowError(
            f"A program on PATH does not run. Install it again, or use --software conda or apptainer.\n  {said}"
        )


def prepare_conda(project: Path, is_switch: bool, say: Say) -> None:
    _fetch_conda(say)
    # A first lock changes the environments, so results that plain snakemake made would all be redone.
    has_unlocked_results = any(project.glob("results/*/*")) and not any((project / ENVS).glob("*.pin.txt"))
    if is_switch or not has_unlocked_results:
        lock(project, [this_platform()], False, say)


def _fetch_conda(say: Say) -> None:
    if not find_conda():
        say("Fetching conda, as this machine has none")
        ensure_conda()


def lock(project: Path, platforms: list[str], update: bool, say: Say) -> list[Path]:
    if not (wanted := locks_to_solve(project, platforms, update)):
        return []
    _fetch_conda(say)
    say(f"Locking {', '.join(dict.fromkeys(environment.stem for environment, _ in wanted))}")
    try:
        return lock_project(project, platforms, update)
    except CommandFailed as error:
        if UNREACHABLE.search(error.output):
            raise channel_error(project, error.output) from error
        raise


def containerize(project: Path, build: bool, say: Say) -> list[Path]:
    """Returns the images, or without `build`, their definitions."""
    settings, envs = load_settings().apptainer, Needs.of(project).built_envs
    if build:
        require_apptainer()
    platform = this_platform() if sys.platform == "linux" else "linux-64"
    lock(project, [platform], False, say)
    definitions = [write_definition(project, env, platform, settings.base) for env in envs]
    for env in envs if build else []:
        if not image_path(project, env).exists():
            say(f"Building the image for {env}")
            build_image(project, env, settings)
    return [image_path(project, env) for env in envs] if build else definitions


def channel_error(project: Path, output: str) -> AgentflowError:
    # The last one named is the one that failed.
    channel = [
        "",
        *re.findall(r"(?:for channel |channel_name\W+|url\W+[^\s>]*/)(bioconda|conda-forge)\b", output),
    ][-1]
    needs = Needs.of(project)
    lines = host.install_advice(needs.programs, host.missing_modules(needs.modules))
    lines.append(f"agentflow run {shlex.quote(str(project))} --software host")
    return AgentflowError(
        f"The conda channel{f' {channel}' * bool(channel)} cannot be reached, so the environments were not built.\n"
        "Check the network or your conda mirror, or take the programs from this machine:"
        + "".join(f"\n  {line}" for line in lines)
    )
