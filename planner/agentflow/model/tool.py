"""A tool's manifest. docs/tools.md describes each field."""

from pathlib import Path
from typing import Any, Literal, Self

from pydantic import model_validator

from agentflow.model.base import Model
from agentflow.model.facts import ColumnType
from agentflow.model.types import Axis, DataType

ParamType = Literal[
    "number",
    "numbers",
    "integer",
    "boolean",
    "choice",
    "text",
    "texts",
    "column",
    "columns",
    "level",
    "levels",
    "scales",
    "baselines",
    "labels",
    "sql",
]


class Port(DataType):
    doc: str = ""
    role: Literal["each", "many", "case", "control"] = "each"
    axis: Axis | None = None
    optional: bool = False
    # A boolean parameter that lifts the facts this port requires.
    waived_by: str | None = None
    hint: str = ""


class Output(DataType):
    doc: str = ""
    file: str
    parts: dict[str, str] = {}
    # The input port whose facts carry over.
    keeps: str | None = None
    columns: dict[str, ColumnType] = {}
    # Its size as a share of the inputs', from which the run time of later steps is estimated.
    size: float = 1
    directory: bool = False
    temporary: bool = False
    may_be_empty: bool = False


class Param(Model):
    type: ParamType
    doc: str
    default: Any = None
    required: bool = False
    min: float | None = None
    max: float | None = None
    choices: list[str] = []
    pattern: str | None = None
    # Columns are looked up in the tables wired to these ports.
    of: list[str] = []
    holds: Literal["numbers", "categories"] | None = None
    # For levels, the parameter that names their column; for scales, the one that lists the columns.
    column: str | None = None
    # A repair may change a technical value, a scientific one only with consent, and that of a check never.
    affects: Literal["science", "technique", "check"] = "science"


class Formula(Model):
    """(base + per_gb * size of the inputs + per_thread * threads) * attempt; `of` narrows the size to one port."""

    base: int
    per_gb: float = 0
    per_thread: int = 0
    of: str | None = None


class Resources(Model):
    # One thread for each `mb_per_thread` of input, up to `threads`.
    threads: int = 1
    mb_per_thread: float = 20
    gpus: int = 0
    # Too little work to be worth a place in a cluster's queue.
    local: bool = False
    # A check of whole input files: it runs before other jobs, and on the submit host if they are small.
    first: bool = False
    mem_mb: Formula = Formula(base=1000)
    runtime: Formula = Formula(base=15)

    def is_local(self, has_small_inputs: bool) -> bool:
        return self.local or (self.first and has_small_inputs)


class Signature(Model):
    """A known failure: a regular expression for a line of the log, its meaning, and what mends it."""

    match: str
    means: str
    kind: Literal["memory", "passing", "data", "settings"]
    # For the kind `settings`: the technical values to change.
    set: dict[str, Any] = {}


class Tool(Model):
    name: str
    folder: Path
    summary: str
    aliases: list[str] = []
    citations: list[str] = []
    env: str
    # For --software host: programs with their Debian packages, and Python modules.
    programs: dict[str, str] = {}
    modules: list[str] = []
    # A published image, used in place of one built from `env`.
    image: str | None = None
    glue: bool = False
    per: Literal["sample", "group"] | None = None
    inputs: dict[str, Port] = {}
    # Accepts any number of inputs of this type, under names that the plan chooses.
    any_inputs: Port | None = None
    outputs: dict[str, Output]
    params: dict[str, Param] = {}
    findings: dict[str, str] = {}
    resources: Resources = Resources()
    command: str | None = None
    # Lines of bash that follow the command, and look into its outputs.
    checks: str = ""
    script: str | None = None
    # A module of the runtime, whose `check(tables, params)` is tried on the input tables when planning.
    precheck: str | None = None
    signatures: list[Signature] = []
    # Files of rule_templates/shell that the command calls into.
    uses: list[str] = []

    @model_validator(mode="after")
    def _runs_one_thing(self) -> Self:
        if (self.command is None) == (self.script is None):
            raise ValueError("a tool has either a command or a script")
        if self.findings and not self.script:
            raise ValueError("only a script can report findings")
        return self

    def port(self, name: str) -> Port | None:
        return self.inputs.get(name, self.any_inputs)


class Environment(Model):
    name: str
    text: str
    channels: list[str]
