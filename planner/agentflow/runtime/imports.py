"""Which runtime modules a script needs: those are copied into a project, and watched for changes."""

import re
from functools import cache
from pathlib import Path

# The copy has a name of its own, so that an installed agentflow can never stand in for it.
PROJECT_PACKAGE = "agentflow_runtime"
_IMPORT = re.compile(
    r"^\s*from (?:agentflow[._]runtime)?(?:\.(\w+) import|\.? import ([\w, ]+))", re.MULTILINE
)


@cache
def _direct_imports(script: Path) -> list[Path]:
    names = _IMPORT.findall(script.read_text(encoding="utf-8"))
    return [
        Path(__file__).with_name(f"{name.strip()}.py")
        for dotted, plain in names
        for name in (dotted or plain).split(",")
    ]


def runtime_imports(script: Path) -> list[Path]:
    """The runtime's files that the script imports, directly or not."""
    found: set[Path] = set()
    waiting = [script]
    while waiting:
        new = set(_direct_imports(waiting.pop())) - found
        found |= new
        waiting += new
    return sorted(found)
