"""What --software host needs from this machine, and how to get it."""

import importlib.util
import shutil
from collections.abc import Iterable, Mapping

TOOLS_EXTRA = "pip install '.[tools]' in agentflow's folder"


def missing_programs(programs: Mapping[str, str]) -> dict[str, str]:
    return {program: package for program, package in programs.items() if not shutil.which(program)}


def missing_modules(modules: Iterable[str]) -> list[str]:
    return sorted({module for module in modules if not importlib.util.find_spec(module)})


def apt_line(programs: Mapping[str, str]) -> str:
    return f"sudo apt-get install {' '.join(sorted(set(programs.values())))}"


def install_advice(programs: Mapping[str, str], modules: Iterable[str]) -> list[str]:
    return [*[apt_line(programs)] * bool(programs), *[TOOLS_EXTRA] * bool(list(modules))]
