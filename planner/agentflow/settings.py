"""Where things are on this machine, and what the user's config file says."""

import os
from pathlib import Path
from typing import Any, Literal

import yaml
from pydantic import PositiveFloat, PositiveInt, ValidationError

from agentflow.model.base import Model
from agentflow.model.errors import Refused, UsageError
from agentflow.model.plan import diagnostics_of
from agentflow.runtime.folders import config_file

Role = Literal["planning", "repair", "screening"]
MAX_YAML_BYTES = 2_000_000
MAX_YAML_DEPTH = 30
MAX_YAML_NODES = 100_000


class Slurm(Model):
    """Read by the workflow itself, so that it holds under plain snakemake too."""

    account: str | None = None
    partition: str | None = None
    qos: str | None = None
    max_threads: PositiveInt | None = None
    max_mem_mb: PositiveInt | None = None
    max_runtime: PositiveInt | None = None
    gpu_partition: str | None = None
    gpu_model: str | None = None
    gpu_gres: str | None = None


class Apptainer(Model):
    base: str = "docker://mambaorg/micromamba:2.3.3"
    build_args: list[str] = []
    exec_args: list[str] = []


class Settings(Model):
    model: str | None = None
    models: dict[Role, str] = {}
    timeout: PositiveFloat = 180
    slurm: Slurm = Slurm()
    apptainer: Apptainer = Apptainer()

    def model_for(self, role: Role) -> str | None:
        """The environment wins over the file, and a role's own model over the general one."""
        from_environment = os.environ.get(f"AGENTFLOW_{role.upper()}_MODEL") or os.environ.get(
            "AGENTFLOW_MODEL"
        )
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

    yaml_implicit_resolvers = {
        first: [pair for pair in pairs if pair[0].endswith((":null", ":merge"))]
        for first, pairs in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }
    depth = 0
    # Nodes so far, with each alias counted as what it stands for.
    nodes = 0

    def __init__(self, stream: bytes) -> None:
        super().__init__(stream)
        self._sizes: dict[yaml.Node, int] = {}

    def compose_node(self, parent: Any, index: Any) -> Any:
        is_alias = self.check_event(yaml.AliasEvent)
        before = self.nodes
        self.depth += 1
        if self.depth > MAX_YAML_DEPTH:
            raise yaml.YAMLError(f"it is nested deeper than the limit of {MAX_YAML_DEPTH}")
        node: Any = super().compose_node(parent, index)
        self.depth -= 1
        # An alias to a node that is not finished yet would contain itself.
        self.nodes += self._sizes.get(node, MAX_YAML_NODES) if is_alias else 1
        self._sizes.setdefault(node, self.nodes - before)
        if self.nodes > MAX_YAML_NODES:
            raise yaml.YAMLError(f"with its aliases written out, it has over {MAX_YAML_NODES:,} values")
        return node

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        keys = [str(key.value) for key, _ in node.value]
        if len(set(keys)) < len(keys):
            raise yaml.YAMLError(f"the mapping at line {node.start_mark.line + 1} has the same key twice")
        return super().construct_mapping(node, deep)


def load_settings() -> Settings:
    path = config_file()
    data = (read_yaml(path) if path.is_file() else None) or {}
    if isinstance(data, dict) and (timeout := os.environ.get("AGENTFLOW_TIMEOUT")):
        data["timeout"] = timeout
    try:
        return Settings.model_validate(data)
    except ValidationError as error:
        faults = "; ".join(f"{item.place}: {item.message}" for item in diagnostics_of(error))
        raise UsageError(f"A setting in {path} or in AGENTFLOW_TIMEOUT is wrong. {faults}") from error
