"""The user's config and cache folders. AGENTFLOW_HOME moves both."""

import os
from pathlib import Path
from typing import Any


def _folder(name: str) -> Path:
    if home := os.environ.get("AGENTFLOW_HOME"):
        return Path(home).expanduser().absolute() / name
    return Path(os.environ.get(f"XDG_{name.upper()}_HOME") or Path.home() / f".{name}") / "agentflow"


def config_file() -> Path:
    return _folder("config") / "config.yaml"


def config_section(name: str) -> dict[str, Any]:
    """A part of the user's config, for a workflow. Scalars stay text, so an account such as 0123 survives."""
    import yaml

    text = config_file().read_bytes() if config_file().is_file() else b""
    section = (yaml.load(text, yaml.BaseLoader) or {}).get(name) or {}
    return {key: value for key, value in section.items() if value not in ("", "null", "~")}


def cache_dir() -> Path:
    return _folder("cache")


def fetched_conda() -> Path:
    """Where agentflow installs conda on a machine that has none."""
    return cache_dir() / "conda"
