"""What --software host needs from this machine, and how to get it."""

import importlib.util
import shutil
import subprocess
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor

TOOLS_EXTRA = "pip install '.[tools]' in agentflow's folder"


def missing_programs(programs: Mapping[str, str]) -> dict[str, str]:
    return {program: package for program, package in programs.items() if not shutil.which(program)}


def broken_program(programs: Iterable[str]) -> str | None:
    """What the first program said that is on PATH but cannot start, as for want of a library."""

    def complaint(program: str) -> str | None:
        try:
            done = subprocess.run(
                [program, "--version"], stdin=subprocess.DEVNULL, capture_output=True, timeout=10, check=False
            )
        except subprocess.TimeoutExpired:
            return None
        except OSError as error:
            return f"{program}: {error.strerror}"
        said = done.stderr.decode(errors="replace").strip()[:300]
        return f"{program}: {said}" if done.returncode in (126, 127) else None

    with ThreadPoolExecutor() as pool:
        return next(filter(None, pool.map(complaint, programs)), None)


def missing_modules(modules: Iterable[str]) -> list[str]:
    return sorted({module for module in modules if not importlib.util.find_spec(module)})


def apt_line(programs: Mapping[str, str]) -> str:
    return f"sudo apt-get install {' '.join(sorted(set(programs.values())))}"


def install_advice(programs: Mapping[str, str], modules: Iterable[str]) -> list[str]:
    return [*[apt_line(programs)] * bool(programs), *[TOOLS_EXTRA] * bool(list(modules))]
