"""Write an Apptainer definition for each environment, and build it."""

import os
import shutil
from pathlib import Path

import jinja2

from agentflow.execution.commands import run_command
from agentflow.model.errors import AgentflowError, UsageError
from agentflow.runtime.software import DEFINITIONS, image_path
from agentflow.settings import Apptainer, bundled

BUILD_SECONDS = 3600


def find_apptainer() -> str | None:
    return shutil.which("apptainer") or shutil.which("singularity")


def require_apptainer() -> str:
    if not (program := find_apptainer()):
        raise AgentflowError(
            "Neither apptainer nor singularity is on PATH. Load or install one, or use --software conda."
        )
    return program


def write_definition(project: Path, env: str, platform: str, base: str) -> Path:
    """A definition that exists is the project's own, and may hold hand edits."""
    path = project / DEFINITIONS / f"{env}.def"
    if not path.exists():
        scheme, _, address = base.rpartition("://")
        if not base.isprintable():
            raise UsageError("apptainer.base in your config must be one line.")
        template = jinja2.Template(
            bundled("containers", "environment.def.j2").read_text(encoding="utf-8"),
            keep_trailing_newline=True,
        )
        path.parent.mkdir(exist_ok=True)
        path.write_text(
            template.render(env=env, platform=platform, bootstrap=scheme or "localimage", base=address),
            encoding="utf-8",
        )
    return path


def build_image(project: Path, env: str, settings: Apptainer) -> Path:
    image = image_path(project, env)
    if not image.exists():
        image.parent.mkdir(parents=True, exist_ok=True)
        draft = image.with_suffix(f".{os.getpid()}.partial")
        try:
            command: list[str | Path] = [
                require_apptainer(),
                "build",
                *settings.build_args,
                draft,
                f"{DEFINITIONS}/{env}.def",
            ]
            run_command(f"Building the image for {env}", command, BUILD_SECONDS, cwd=project)
            draft.replace(image)
        finally:
            draft.unlink(missing_ok=True)
    return image
