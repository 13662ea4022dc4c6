"""A step that no tool of the catalog can do: its contract, its script and its test. See docs/custom.md."""

import hashlib
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import ConfigDict, Field

from agentflow.model.base import Model
from agentflow.model.facts import ColumnType

CUSTOM = "custom"
MAX_SCRIPT = 40_000


@dataclass(frozen=True)
class Language:
    env: str
    ending: str
    # What its environment lets a script import, beside the language's own library.
    libraries: tuple[str, ...]


LANGUAGES = {
    "python": Language(
        "custom_python",
        "py",
        ("numpy", "pandas", "scipy", "statsmodels", "sklearn", "lifelines", "matplotlib", "Bio", "pysam"),
    ),
    "r": Language("custom_r", "R", ("MASS", "nlme", "survival")),
}


class ColumnCheck(Model):
    column: str
    min: float | None = None
    max: float | None = None
    complete: bool = False
    unique: bool = False


class CustomOutput(Model):
    kind: Literal["table", "figure"] = "table"
    title: str
    columns: dict[str, ColumnType] = {}
    checks: list[ColumnCheck] = []
    # An input table that has just as many rows.
    rows_of: str | None = None
    may_be_empty: bool = False


class CustomParam(Model):
    type: Literal["number", "numbers", "integer", "boolean", "text", "column", "columns"]
    doc: str


class Contract(Model):
    """All that the script and the test have in common."""

    purpose: str = Field(min_length=1)
    language: Literal["python", "r"] = "python"
    packages: list[str] = []
    params: dict[str, CustomParam] = {}
    outputs: dict[str, CustomOutput] = Field(min_length=1)


class KnownAnswer(Model):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    # The text of each input file; for one that is gathered, by sample or item.
    inputs: dict[str, str | dict[str, str]]
    # For output tables, all of their rows, with the cells that are known.
    expect: dict[str, list[dict[str, str]]]


class Custom(Contract):
    # The model that wrote the script; empty if a person did.
    author: str = ""
    script: str = Field(default="", max_length=MAX_SCRIPT)
    test: KnownAnswer | None = None
    # The values that the test was worked out for. Any other parameter has the step's.
    test_params: dict[str, Any] = {}
    # Of the script and the test as the model wrote them, so that a person's edit is never undone unasked.
    digest: str = ""

    @property
    def current_digest(self) -> str:
        return hashlib.sha256(self.model_dump_json(include={"script", "test"}).encode()).hexdigest()[:12]

    @property
    def contract(self) -> Contract:
        return Contract(**self.model_dump(include=set(Contract.model_fields)))
