"""Run untrusted code: no network, no home, no environment, only the named paths, and within limits."""

import contextlib
import json
import os
import shutil
import site
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import psutil

from .errors import ScriptFault, Stalled
from .processes import Stillness, Usage, kill, tree
from .software import EXEC_ARGS, mount_option

LOOK_SECONDS = 0.1
PROBE_SECONDS = 120
MAX_PRINTED_BYTES = 10_000_000
MAX_FILE_BYTES = 20_000_000_000
# A script that sleeps and prints in turn is neither idle nor short of CPU time.
CLOCK_PER_CPU = 4
_SYSTEM = (
    *("/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/share"),
    *("/etc/alternatives", "/etc/fonts", "/etc/ld.so.cache", "/etc/matplotlibrc", "/etc/R"),
)


@dataclass(frozen=True)
class Limits:
    cpu_minutes: float
    mem_mb: float
    processes: float
    idle_minutes: float


@dataclass(frozen=True)
class Room:
    """What the code can see. All paths are the same inside as outside."""

    readable: list[Path]
    # The working folder, and the only one that can be written to.
    writable: Path
    # An Apptainer image to take the software from, in place of this process's own.
    image: str | None = None

    @property
    def scratch(self) -> Path:
        return self.writable / ".scratch"


def _software() -> list[str]:
    """Only the parts of each installation that programs need, as its root may be someone's home."""
    prefixes = {Path(sys.prefix), Path(sys.base_prefix)}
    if rscript := shutil.which("Rscript"):
        prefixes.add(Path(rscript).resolve().parent.parent)
    paths = [*map(Path, _SYSTEM)]
    for prefix in sorted(prefixes):
        parts = ["bin", "lib", "lib64", "pyvenv.cfg"]
        parts += ["etc/fonts", "fonts", "share"] * (prefix / "conda-meta").is_dir()
        paths += [prefix / part for part in parts]
    paths += [Path(site.getusersitepackages())] * bool(site.ENABLE_USER_SITE)
    return [str(path) for path in dict.fromkeys(paths) if path.exists()]


def _bubblewrap(program: str, room: Room) -> list[str]:
    readable = [*_software(), *map(str, room.readable)]
    return [
        *(program, "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"),
        *("--proc", "/proc", "--dev", "/dev", "--bind", str(room.scratch), "/dev/shm"),
        *(word for path in readable for word in ("--ro-bind", path, path)),
        *("--bind", str(room.writable), str(room.writable), "--chdir", str(room.writable)),
        *("--remount-ro", "/proc", "--remount-ro", "/dev", "--remount-ro", "/"),
    ]


def _apptainer(program: str, room: Room) -> list[str]:
    readable = [*([] if room.image else _software()), *map(str, room.readable)]
    # With no image, an empty folder serves as one, if it has a place for all that is mounted.
    empty = room.writable.with_name("root")
    for path in [] if room.image else [*readable, str(room.writable), "/dev", "/proc", "/sys", "/etc"]:
        place = Path(f"{empty}{path}")
        (place if os.path.isdir(path) else place.parent).mkdir(parents=True, exist_ok=True)
        place.touch()
    return [
        *(program, "--quiet", "exec", *json.loads(os.environ.get(EXEC_ARGS, "[]"))),
        *("--containall", "--no-mount", "home,tmp,cwd,hostfs,bind-paths", "--net", "--network", "none"),
        *(["--no-privs"] if os.getuid() == 0 else []),
        *(word for path in readable for word in ("--mount", mount_option(path) + ",readonly")),
        *("--mount", mount_option(str(room.writable)), "--pwd", str(room.writable), room.image or str(empty)),
    ]


def _sandboxes(room: Room) -> Iterator[list[str]]:
    # The system's comes first, as AppArmor may allow only that one to make namespaces.
    found = [] if room.image else [shutil.which("bwrap", path=os.defpath), shutil.which("bwrap")]
    yield from (_bubblewrap(program, room) for program in dict.fromkeys(found) if program)
    if program := shutil.which("apptainer") or shutil.which("singularity"):
        yield _apptainer(program, room)


def _outer_environment() -> dict[str, str]:
    """The sandbox's own first process can be seen from inside, and APPTAINER_BIND would add folders."""
    return {name: os.environ[name] for name in ("PATH", "APPTAINER_USERNS") if name in os.environ}


def find_sandbox(room: Room) -> list[str] | None:
    """The start of a command line, for the first sandbox that works on this machine."""
    room.scratch.mkdir(parents=True, exist_ok=True)
    for start in _sandboxes(room):
        with contextlib.suppress(OSError, subprocess.SubprocessError):
            subprocess.run([*start, "/bin/true"], env=_outer_environment(), timeout=PROBE_SECONDS, check=True)
            return start
    return None


def run_confined(sandbox: list[str], command: list[str], room: Room, limits: Limits, printed: Path) -> int:
    """Returns the exit code. Nothing that the command started outlives the call."""
    folders = ["/opt/env/bin"] if room.image else [os.path.dirname(command[0])]
    environment = {
        "PATH": os.pathsep.join([*folders, os.defpath]),
        "HOME": room.scratch,
        "TMPDIR": room.scratch,
        "LANG": "C.UTF-8",
        "TZ": "UTC",
        "MPLBACKEND": "agg",
        "PYTHONHASHSEED": 0,
        "PYTHONPATH": site.getusersitepackages() if site.ENABLE_USER_SITE else "",
    } | dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], 1)
    cleared = ["/usr/bin/env", "-i", *(f"{name}={value}" for name, value in environment.items())]
    with printed.open("wb") as file:
        process = psutil.Popen(
            [*sandbox, *cleared, "/bin/bash", "-c", f'{_backstops(limits)}; exec "$@"', "-", *command],
            cwd=room.writable,
            env=_outer_environment(),
            stdin=subprocess.DEVNULL,
            stdout=file,
            stderr=file,
            start_new_session=True,
        )
    try:
        return _watch(process, limits, printed)
    finally:
        kill(tree(process))
        with contextlib.suppress(OSError):
            os.killpg(process.pid, 9)


def _backstops(limits: Limits) -> str:
    """For what happens between two looks. They are loose, as the kernel counts more than a script really uses."""
    own = (item.info for item in psutil.process_iter(["uids", "num_threads"]))
    threads = sum(
        info["num_threads"] or 1 for info in own if info["uids"] and info["uids"].real == os.getuid()
    )
    values = {
        "d": (2 * limits.mem_mb + 1000) * 1000,
        "u": threads + 4 * limits.processes,
        "f": MAX_FILE_BYTES / 1024,
    }
    return "; ".join(
        f"ulimit -{flag} {int(value)} 2>/dev/null" for flag, value in (values | {"c": 0}).items()
    )


def _watch(process: psutil.Popen, limits: Limits, printed: Path) -> int:
    stillness, seconds = Stillness(60 * limits.idle_minutes), 0.0
    while process.poll() is None:
        time.sleep(LOOK_SECONDS)
        seconds += LOOK_SECONDS
        processes, size = tree(process), printed.stat().st_size
        usage = Usage.of(processes)
        passed = {
            f"{limits.cpu_minutes:g} minutes of CPU time (script_cpu_minutes); it may loop for ever": (
                max(usage.cpu_seconds, seconds / CLOCK_PER_CPU) > 60 * limits.cpu_minutes
            ),
            f"{limits.processes:g} processes (script_processes)": len(processes) > limits.processes,
            f"{limits.mem_mb:g} MB of memory (script_mem_mb)": usage.mem_mb > limits.mem_mb,
            f"{MAX_PRINTED_BYTES:,} printed bytes": size > MAX_PRINTED_BYTES,
        }
        if limit := next((text for text in passed if passed[text]), None):
            raise ScriptFault(f"The script was stopped at its limit of {limit}.")
        if stillness.is_too_long(usage, size, LOOK_SECONDS):
            raise ScriptFault(str(Stalled.after(60 * limits.idle_minutes, "The script")))
    return int(process.returncode)
