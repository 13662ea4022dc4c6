"""config/samples.tsv as a workflow sees it: which samples belong to which job."""

import csv
import hashlib
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .errors import DataError
from .tsv import unguard

AXES = ("unit", "sample", "group", "pair")
FILE_COLUMNS = ("fq1", "fq2", "file")
_UNSAFE = re.compile(r"[^A-Za-z0-9_.-]|^[^A-Za-z0-9]")


def safe_id(name: str) -> str:
    """A name fit for paths. Results always show the original."""
    safe = _UNSAFE.sub("_", name)[:80]
    return name if safe == name else f"{safe}-{hashlib.sha256(name.encode()).hexdigest()[:6]}"


@dataclass(frozen=True)
class Unit:
    """A row of the sheet, and its name and id on each axis that it lies on."""

    cells: dict[str, str]
    names: dict[str, str]
    ids: dict[str, str]


class Samples:
    def __init__(self, rows: Sequence[dict[str, str]], group_by: str | None, control_by: str | None) -> None:
        self.rows = list(rows)
        self._control_by = control_by
        self.units = [self._unit(row, group_by) for row in rows]
        self._index: dict[tuple[str, str], list[Unit]] = defaultdict(list)
        for unit in self.units:
            for key in unit.ids.items():
                self._index[key].append(unit)
        self._check([column for column in (group_by, control_by) if column])

    @classmethod
    def read(cls, path: Path, group_by: str | None, control_by: str | None) -> "Samples":
        with path.open(encoding="utf-8-sig", newline="") as file:
            lines = [[unguard(cell.strip()) for cell in line] for line in csv.reader(file, delimiter="\t")]
        header, *body = [line for line in lines if any(line)] or [[]]
        if "sample" not in header or not body:
            raise DataError(f"{path} needs tab-separated rows under a header with the column 'sample'.")
        rows = [dict(zip(header, line + [""] * len(header), strict=False)) for line in body]
        return cls(rows, group_by, control_by)

    def _unit(self, row: dict[str, str], group_by: str | None) -> Unit:
        sample = row["sample"]
        # A backslash would let a name forge fields of a SAM read group.
        if not sample or not sample.isprintable() or "\\" in sample:
            raise DataError(
                f"The sample name {sample!r} is empty or holds a backslash or a control character."
            )
        names = {"unit": f"{sample}.{row['unit']}" if row.get("unit") else sample, "sample": sample}
        if group_by:
            if not row.get(group_by):
                raise DataError(f"Sample {sample} has no value in the column {group_by!r}.")
            names["group"] = row[group_by]
        if self._control_by and row.get(self._control_by, "") not in ("", "NA"):
            names["pair"] = sample
        return Unit(row, names, {axis: safe_id(name) for axis, name in names.items()})

    def _check(self, sample_columns: list[str]) -> None:
        for (axis, _), units in self._index.items():
            name = units[0].names[axis]
            if axis == "unit" and len(samples := sorted({unit.names["sample"] for unit in units})) > 1:
                raise DataError(
                    f"The samples {' and '.join(samples)} would both have files called {name}. Rename one."
                )
            if axis == "unit" and len(units) > 1:
                raise DataError(f"{name} is in the sample sheet twice. Give each lane or run its own unit.")
            for column in sample_columns if axis == "sample" else ():
                if len({unit.cells.get(column) for unit in units}) > 1:
                    raise DataError(f"The rows of sample {name} differ in the column {column!r}.")
            if axis == "pair" and self._controls(units[0]) in ([], units):
                raise DataError(
                    f"The control of {name}, in the column {self._control_by!r}, is no other sample."
                )
        if self._control_by and not any("pair" in unit.ids for unit in self.units):
            raise DataError(f"No sample names a control in the column {self._control_by!r}.")

    def _controls(self, case: Unit) -> list[Unit]:
        return self._index.get(("sample", safe_id(case.cells[self._control_by or ""])), [])

    def per_sample(self) -> tuple[list[str], list[list[str]]]:
        """The sheet with one row a sample. A cell in which a sample's units differ is left empty."""
        header = [column for column in self.units[0].cells if column not in ("unit", *FILE_COLUMNS)]
        samples = (units for (axis, _), units in self._index.items() if axis == "sample")
        values = ([{unit.cells[column] for unit in units} for column in header] for units in samples)
        return header, [[cells.pop() if len(cells) == 1 else "" for cells in row] for row in values]

    def of_job(self, wildcards: dict[str, str], control: bool = False) -> list[Unit]:
        """The units that a job with these wildcards works on, or their controls."""
        key = next((item for item in wildcards.items() if item[0] in AXES), None)
        units = self._index.get(key, []) if key else self.units
        if not units:
            raise DataError(f"The sample sheet has no {' '.join(key or ())}.")
        return self._controls(units[0]) if control else units
