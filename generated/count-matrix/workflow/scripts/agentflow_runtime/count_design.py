"""The design of a comparison of counts, from the sample sheet. It is checked when planning too, so pandas stays out."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from .counts import require_counts
from .errors import DataError, Misfit, some
from .levels import is_category, read_levels, require_level
from .names import is_subject_column, require_match
from .tables import Table


@dataclass(frozen=True)
class Design:
    """Every list has a value for each sample, in the order of the counts."""

    samples: list[str]
    conditions: list[str]
    level: str
    baseline: str
    covariates: dict[str, list[Any]]
    # The sheet's columns that the model does not use.
    unused: dict[str, list[str]]
    notes: list[str]


def check(tables: Mapping[str, Table], params: Mapping[str, Any]) -> None:
    counts, sheet = tables.get("counts"), tables.get("samples")
    samples = list(require_counts(counts, params["estimated"]).values) if counts else None
    if sheet and sheet.complete:
        read_design(sheet, samples, params)


def read_design(sheet: Table, samples: list[str] | None, params: Mapping[str, Any]) -> Design:
    """Before there are counts to name the samples, each row of the sheet is one."""
    factor = params["factor"]
    if factor in params["covariates"]:
        raise Misfit(f"{factor} is what is tested, so it cannot also be corrected for.")
    columns = {name: _covariate(sheet, name, params["scales"]) for name in params["covariates"]}
    columns[factor] = read_levels(sheet, factor)
    if samples is None:
        samples, rows, notes = list(sheet.text(sheet.header[0])), list(range(len(sheet.rows))), []
    else:
        match = require_match(samples, "the count table", sheet)
        rows, notes = [match.row_of[name] for name in samples], list(filter(None, [match.note]))
        if len(set(zip(sheet.text(match.column), *columns.values(), strict=True))) > len(samples):
            raise DataError(f"{sheet.name} lists a sample twice, with different values.")
    for name, values in columns.items():
        if lacking := [sample for sample, row in zip(samples, rows, strict=True) if values[row] is None]:
            raise DataError(f"{some(lacking)} lacks a value for {name} in {sheet.name}.")
    covariates = {name: [values[row] for row in rows] for name, values in columns.items()}
    conditions = covariates.pop(factor)
    level, baseline = _compared(conditions, params)
    if covariates:
        from .terms import redundant_covariates  # Only here is NumPy worth its time to load.

        for name in redundant_covariates(covariates, conditions, level, baseline):
            del covariates[name]
            notes.append(
                f"{name} follows from the other terms of the model, which thereby correct for it. "
                "It was left out, and that changes no result."
            )
    unused = {name: [sheet.text(name)[row] for row in rows] for name in sheet.header if name not in columns}
    return Design(samples, conditions, level, baseline, covariates, unused, notes)


def _covariate(sheet: Table, name: str, scales: Mapping[str, str]) -> Sequence[Any]:
    if is_subject_column(name) or is_category(sheet, name, scales):
        return read_levels(sheet, name)
    levels = set(sheet.levels(name))
    is_numbering = len(levels) < len(sheet.rows) and levels == {str(n + 1) for n in range(len(levels))}
    if is_numbering and name not in scales:
        raise Misfit(f"{name} looks like numbered blocks or pairs. Set its scale to category or number.")
    return [None if math.isnan(number) else number for number in sheet.numbers(name)]


def _compared(conditions: list[str], params: Mapping[str, Any]) -> tuple[str, str]:
    level, baseline = (
        require_level(params[name], params["factor"], conditions) for name in ("level", "baseline")
    )
    if level == baseline:
        raise Misfit(f"The level and the baseline are both {level!r}.")
    if single := [name for name in (level, baseline) if conditions.count(name) < 2]:
        raise DataError(
            f"The condition {some(map(repr, single))} has only one sample. A test needs replicates."
        )
    return level, baseline
