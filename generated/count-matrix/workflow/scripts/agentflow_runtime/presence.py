"""Each Snakemake that has the project open leaves a file, so that a dead one's lock can be told from a live one's."""

import atexit
import contextlib
import json
import os
import socket
import threading
import time
from dataclasses import asdict, dataclass
from pathlib import Path

import psutil

from .atomic import put
from .events import FOLLOWED
from .processes import is_alive

PRESENCE = ".agentflow/running"
# In the environment of every job, by which those that outlive their Snakemake are found.
JOB_OF = "AGENTFLOW_JOB_OF"
HEARTBEAT_SECONDS = 20
SILENT_SECONDS = 300


@dataclass(frozen=True)
class Presence:
    host: str
    pid: int
    created: float
    # Started by `agentflow run`.
    is_followed: bool

    @property
    def process(self) -> psutil.Process | None:
        """If it is alive, and on this machine."""
        with contextlib.suppress(psutil.Error):
            process = psutil.Process(self.pid)
            is_same = self.host == socket.gethostname() and abs(process.create_time() - self.created) < 5
            return process if is_same and is_alive(process) else None
        return None


def announce() -> None:
    own = Presence(socket.gethostname(), os.getpid(), psutil.Process().create_time(), FOLLOWED in os.environ)
    path = Path(PRESENCE, f"{own.host}.{own.pid}.json").absolute()
    put(path, json.dumps(asdict(own)))
    atexit.register(path.unlink, missing_ok=True)
    os.environ[JOB_OF] = os.getcwd()

    def beat() -> None:
        while True:
            time.sleep(HEARTBEAT_SECONDS)
            with contextlib.suppress(OSError):
                os.utime(path)

    threading.Thread(target=beat, daemon=True).start()


def present(project: Path) -> list[Presence]:
    """Those that are alive. One on another login node is, as long as it keeps its file fresh."""
    alive = []
    for path in sorted((project / PRESENCE).glob("[!.]*.json")):
        with contextlib.suppress(FileNotFoundError):
            found = Presence(**json.loads(path.read_bytes()))
            is_fresh = time.time() - path.stat().st_mtime < SILENT_SECONDS
            if found.process or (found.host != socket.gethostname() and is_fresh):
                alive.append(found)
            else:
                path.unlink()
    return alive
