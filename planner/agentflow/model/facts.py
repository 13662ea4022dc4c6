"""What is known about the user's files without reading them whole."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from agentflow.model.types import DataType, Scope

ColumnType = Literal["integer", "number", "text"]
SAMPLES = "samples"


@dataclass(frozen=True)
class Column:
    name: str
    type: ColumnType
    distinct: int | None = None
    missing: int = 0
    levels: tuple[str, ...] = ()
    # Identifiers never reach a model; it sees their masked shape, such as AAA999.
    shape: str = ""
    identifiers: tuple[str, ...] = ()
    # Why a column that looks numeric cannot be read as numbers.
    fault: str = ""


@dataclass(frozen=True)
class TableFacts:
    columns: tuple[Column, ...]
    rows: int | None = None
    # False when levels and counts come from the start of a large file only.
    complete: bool = False

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def column(self, name: str) -> Column | None:
        return next((column for column in self.columns if column.name == name), None)


@dataclass(frozen=True)
class FileFacts:
    type: DataType
    # Details whose names start with an underscore are data, and are never shown or sent.
    details: dict[str, str | int | bool] = field(default_factory=dict)
    table: TableFacts | None = None


@dataclass(frozen=True)
class Sheet:
    """The content of config/samples.tsv: one row for each unit."""

    rows: list[dict[str, str]]
    file_columns: tuple[str, ...]
    table: TableFacts

    @property
    def samples(self) -> list[str]:
        return list(dict.fromkeys(row["sample"] for row in self.rows))


@dataclass(frozen=True)
class Input:
    """A named input of a plan: one file, or files for each sample."""

    facts: FileFacts
    paths: tuple[Path, ...]
    # For a single file, its path from the data folder.
    listed_as: str = ""
    scope: Scope = field(default_factory=Scope)
    sheet: Sheet | None = None
    notes: tuple[str, ...] = ()
    bytes: int = 0
