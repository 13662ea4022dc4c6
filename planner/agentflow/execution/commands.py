"""Run a helper program with a bound on its time."""

import subprocess
from collections.abc import Sequence
from pathlib import Path

from agentflow.model.errors import AgentflowError

SHOWN_LINES = 15


class CommandFailed(AgentflowError):
    def __init__(self, purpose: str, output: str) -> None:
        self.output = output
        super().__init__("\n    ".join([f"{purpose} failed:", *output.strip().splitlines()[-SHOWN_LINES:]]))


def run_command(purpose: str, command: Sequence[str | Path], seconds: float, cwd: Path | None = None) -> str:
    try:
        done = subprocess.run(
            command,
            cwd=cwd,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=seconds,
            check=False,
        )
    except subprocess.TimeoutExpired as error:
        raise CommandFailed(purpose, f"It did not finish within {seconds:g} s.") from error
    if done.returncode:
        raise CommandFailed(purpose, done.stdout + done.stderr)
    return done.stdout
