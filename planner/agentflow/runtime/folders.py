"""The user's config and cache folders. AGENTFLOW_HOME moves both."""

import os
from pathlib import Path


def _folder(name: str) -> Path:
    if home := os.environ.get("AGENTFLOW_HOME"):
        return Path(home).expanduser().absolute() / name
    return Path(os.environ.get(f"XDG_{name.upper()}_HOME") or Path.home() / f".{name}") / "agentflow"


def config_dir() -> Path:
    return _folder("config")


def cache_dir() -> Path:
    return _folder("cache")


def fetched_conda() -> Path:
    """Where agentflow installs conda on a machine that has none."""
    return cache_dir() / "conda"
