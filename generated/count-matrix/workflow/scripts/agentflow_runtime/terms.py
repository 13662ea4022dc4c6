"""The columns of a linear model, and what they can tell apart."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from .errors import DataError, Misfit, some

# A value for each sample: text for a category, else a number.
Values = Sequence[Any]


def model_matrix(size: int, columns: Iterable[Values]) -> Any:
    """An intercept, each number on a common scale, and an indicator for each level but the first."""
    parts = [np.ones((size, 1))]
    for column in columns:
        values = np.array(column)[:, None]
        if isinstance(column[0], str):
            parts.append(values == np.unique(values)[1:])
        elif np.ptp(values):
            parts.append((values - values.mean()) / values.std())
    return np.hstack(parts)


def rival_terms(covariates: Iterable[Values], conditions: Values, level: str, baseline: str) -> Any:
    """The whole model but for the difference between level and baseline."""
    merged = [baseline if condition == level else condition for condition in conditions]
    return model_matrix(len(conditions), [*covariates, merged])


def redundant_covariates(
    covariates: Mapping[str, Values], conditions: Values, level: str, baseline: str
) -> list[str]:
    """Those whose removal leaves the same model. Raises if no such removal makes it estimable."""

    def terms(names: Iterable[str]) -> Any:
        return model_matrix(len(conditions), [*(covariates[name] for name in names), conditions])

    rank = np.linalg.matrix_rank(terms(covariates))
    if np.linalg.matrix_rank(rival_terms(covariates.values(), conditions, level, baseline)) == rank:
        raise DataError(
            f"The effects of {level!r} versus {baseline!r} and of {some(covariates, 12)} cannot be told apart: "
            "they are confounded. No analysis can separate them, and leaving a covariate out would only hide that."
        )
    if rank >= len(conditions):
        raise DataError(f"{len(conditions)} samples are too few to correct for {some(covariates, 12)}.")
    kept = list(covariates)
    for name in sorted(covariates, key=lambda name: len(set(covariates[name]))):
        if np.linalg.matrix_rank(terms(other for other in kept if other != name)) == rank:
            kept.remove(name)
    if terms(kept).shape[1] > rank:
        raise Misfit(
            f"Some levels of {some(kept, 12)} follow from the other columns of the model, so it cannot be fitted. "
            "Combine the covariates into one column."
        )
    return [name for name in covariates if name not in kept]
