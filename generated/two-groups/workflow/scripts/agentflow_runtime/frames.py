"""Columns of a table as a data frame for a model: complete rows, one for each subject."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from .errors import DataError, Misfit, some
from .job import Job
from .levels import read_levels
from .names import is_subject_column, subject_of
from .tables import Table


def frame_of(table: Table, numbers: Sequence[str], categories: Sequence[str]) -> Any:
    frame = pd.DataFrame({column: table.numbers(column) for column in numbers}, index=table.lines)
    for column in categories:
        frame[column] = pd.Series(read_levels(table, column), index=table.lines, dtype=object)
    return frame


def complete_rows(frame: Any) -> tuple[Any, str]:
    """The rows without gaps, and a sentence on those left out."""
    gaps = frame.isna().sum()
    complete = frame.dropna()
    if complete.empty:
        raise Misfit(f"No row has a value in all of {some(frame.columns, 12)}.")
    if len(complete) == len(frame):
        return complete, "No row was left out for missing values."
    reasons = ", ".join(f"{column} ({count})" for column, count in gaps.items() if count)
    return complete, f"Left out for missing values: {len(frame) - len(complete)}, in {reasons}."


def subjects_of(table: Table, used: Iterable[str]) -> tuple[str, Any] | None:
    """The identifier column in which subjects repeat, if there is one."""
    for column in table.header:
        if is_subject_column(column) and column not in used:
            subjects = pd.Series(
                [level and subject_of(level) for level in table.levels(column)], index=table.lines
            )
            # With one or two values, a column called sample holds a tissue and not a name.
            if subjects.nunique() > 2 and subjects.dropna().duplicated().any():
                return column, subjects
    return None


def one_row_per_subject(job: Job, table: Table, frame: Any) -> Any:
    """Count a subject once if their rows agree; stop if they do not."""
    if job.params["independent_rows"] or not (found := subjects_of(table, frame.columns)):
        return frame
    column, subjects = found
    subjects = subjects[frame.index]
    known = subjects.notna()
    kept = frame[~(known & pd.concat([frame, subjects], axis=1).duplicated())]
    repeated = subjects[kept.index].dropna()
    if repeated.duplicated().any():
        raise DataError(
            f"Subjects occur in several rows with different values ({column}: "
            f"{some(repeated[repeated.duplicated()].unique())}), but this analysis needs independent rows. "
            "Keep one row for each, use a paired method, or, if these are different subjects, "
            "set independent_rows to true."
        )
    if len(kept) < len(frame):
        job.findings.warnings.append(
            f"Patients or subjects are repeated in {table.name} (column {column}): {len(frame)} rows come from "
            f"{len(kept)} subjects. Their rows agree in all columns used, so each was counted once."
        )
    return kept


@dataclass(frozen=True)
class Labels:
    """The user's words for coded levels, such as female for 2."""

    words: Mapping[str, Mapping[Any, Any]]

    def of(self, column: str, level: str) -> str:
        word = {str(code): word for code, word in self.words.get(column, {}).items()}.get(level)
        return f"{word} ({level})" if word and word != level else level
