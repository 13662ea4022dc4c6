"""Scripts that the user has read, and allows to run with no sandbox. They are kept with the user, not the project."""

import hashlib
from pathlib import Path

from .folders import config_file


def script_hash(script: bytes) -> str:
    return hashlib.sha256(script).hexdigest()[:20]


def approval_of(digest: str) -> Path:
    return config_file().with_name("approved") / digest
