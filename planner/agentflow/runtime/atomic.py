"""Write a file so that it is never seen, or left, half written."""

import os
from pathlib import Path


def put(path: Path, content: str | bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.new")
    draft.write_bytes(content.encode() if isinstance(content, str) else content)
    os.replace(draft, path)
