"""What a value is (kind, format, facts) and how many of it there are (scope)."""

from dataclasses import dataclass
from typing import Literal

from pydantic import field_validator

from agentflow.model.base import Model

Kind = Literal[
    "reads",
    "alignments",
    "variants",
    "sequences",
    "annotation",
    "regions",
    "table",
    "single_cell",
    "index",
    "report",
    "figure",
    "folder",
]
Axis = Literal["unit", "sample", "group", "pair", "all"]
Facts = dict[str, bool | str]

FACTS: dict[str, tuple[bool | str, ...]] = {
    # A table in the form that tools write.
    "tidy": (True,),
    "sort_order": ("coordinate", "name", "none"),
    "indexed": (True, False),
    "checked": (True, False),
    "molecule": ("nucleotide", "protein"),
    "strandedness": ("unstranded", "forward", "reverse"),
    "duplicates_marked": (True, False),
    "read_length": ("short", "long"),
    "matrix": ("counts", "normalised", "none"),
}

# The axes that each axis can be gathered into, itself included.
COARSER: dict[Axis, tuple[Axis, ...]] = {
    "unit": ("unit", "sample", "group", "all"),
    "sample": ("sample", "group", "all"),
    "group": ("group", "all"),
    "pair": ("pair", "all"),
    "all": ("all",),
}


class DataType(Model):
    """A fact that is absent is unknown until a job looks."""

    kind: Kind
    format: str = ""
    facts: Facts = {}

    @field_validator("facts")
    @classmethod
    def _facts_are_known(cls, facts: Facts) -> Facts:
        for name, value in facts.items():
            if value not in FACTS.get(name, ()):
                raise ValueError(f"unknown fact {name}={value}")
        return facts

    def __str__(self) -> str:
        details = [self.format, *(f"{name}={str(value).lower()}" for name, value in self.facts.items())]
        inside = ", ".join(filter(None, details))
        return f"{self.kind}({inside})" if inside else self.kind


@dataclass(frozen=True)
class Scope:
    """One job or value for each member of the axis, times each item of a step's `each`."""

    axis: Axis = "all"
    fan: str | None = None

    def __str__(self) -> str:
        parts = [self.axis if self.axis != "all" else "", f"item of {self.fan}" if self.fan else ""]
        return "per " + " and ".join(filter(None, parts)) if any(parts) else "once"
