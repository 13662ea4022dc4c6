"""Where things are on this machine, and what the user's config file says."""

import os
from pathlib import Path
from typing import Any, Literal

import yaml
from pydantic import PositiveFloat, ValidationError

from agentflow.model.base import Model
from agentflow.model.errors import Refused, UsageError
from agentflow.model.plan import diagnostics_of
from agentflow.runtime.folders import config_dir

Role = Literal["planning", "repair", "screening"]
MAX_YAML_BYTES = 2_000_000
MAX_YAML_DEPTH = 30


class Settings(Model):
    model: str | None = None
    models: dict[Role, str] = {}
    timeout: PositiveFloat = 180

    def model_for(self, role: Role) -> str | None:
        """The environment wins over the file, and a role's own model over the general one."""
        from_environment = os.environ.get(f"AGENTFLOW_{role.upper()}_MODEL") or os.environ.get("AGENTFLOW_MODEL")
        return from_environment or self.models.get(role) or self.model


def bundled(*parts: str) -> Path:
    """A path among the templates and environments, in a wheel or a checkout."""
    package = Path(__file__).resolve().parent
    root = package / "_bundled" if (package / "_bundled").is_dir() else package.parent.parent
    return root.joinpath(*parts)


def read_yaml(path: Path) -> Any:
    """Read a YAML or JSON file that a user wrote."""
    if path.stat().st_size > MAX_YAML_BYTES:
        raise Refused(f"{path} is larger than the limit of {MAX_YAML_BYTES:,} bytes.")
    try:
        return yaml.load(path.read_bytes(), Loader=_StrictLoader)
    except yaml.YAMLError as error:
        raise Refused(f"{path} is not valid YAML or JSON: {error}") from error


class _StrictLoader(yaml.SafeLoader):
    """Keeps scalars as typed, so that levels such as no and 01 survive; parameters convert their own."""

    yaml_implicit_resolvers = {  # noqa: RUF012 (PyYAML's own way to configure a loader)
        first: [pair for pair in pairs if pair[0].endswith(":null")]
        for first, pairs in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }
    depth = 0

    def compose_node(self, parent: Any, index: Any) -> Any:
        if self.check_event(yaml.AliasEvent):  # type: ignore[no-untyped-call]
            raise yaml.YAMLError("aliases (*name) are not supported; write the value out")
        self.depth += 1
        if self.depth > MAX_YAML_DEPTH:
            raise yaml.YAMLError(f"it is nested deeper than the limit of {MAX_YAML_DEPTH}")
        node = super().compose_node(parent, index)
        self.depth -= 1
        return node

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        mapping = super().construct_mapping(node, deep)
        if len(mapping) < len(node.value):
            raise yaml.YAMLError(f"the mapping at line {node.start_mark.line + 1} has the same key twice")
        return mapping


def load_settings() -> Settings:
    path = config_dir() / "config.yaml"
    data = (read_yaml(path) if path.is_file() else None) or {}
    if isinstance(data, dict) and (timeout := os.environ.get("AGENTFLOW_TIMEOUT")):
        data["timeout"] = timeout
    try:
        return Settings.model_validate(data)
    except ValidationError as error:
        faults = "; ".join(f"{item.place}: {item.message}" for item in diagnostics_of(error))
        raise UsageError(f"A setting in {path} or in AGENTFLOW_TIMEOUT is wrong. {faults}") from error
