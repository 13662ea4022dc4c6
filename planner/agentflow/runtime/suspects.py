"""Samples whose counts speak against their label: exchanged ones, and failed libraries."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from .count_design import Design
from .errors import some
from .terms import model_matrix

# Genes below this mean count are mostly counting noise. It is also added before taking logs, to damp that noise.
LEAST_COUNT = 10
FEWEST_GENES = 50
# A failed library is this many times as far from its nearest sample as the others are from theirs,
OUTLYING = 2
# and at least this far, as the root mean square of log2 ratios.
LEAST_DISTANCE = 0.9
# With fewer samples, any trait that two of them share would look like an exchange.
FEWEST_TO_RELABEL = 6
SUSPECTS_PER_CONDITION = 6
# A gene differs clearly at this moderated t. It takes the side of a labelling that fits it better by as much.
CLEAR_T, PRIOR_DF = 4.5, 8
# Other labels win with this many genes on their side, and this many for each gene on the side of the given ones,
FEWEST_WITNESSES, MAJORITY = 20, 5
# if they explain this share of the variance along those genes. A gradual trait does not split samples so cleanly.
CLEAN_SPLIT = 0.93


@dataclass(frozen=True)
class Fit:
    """A labelling of two conditions' samples, and how each gene follows it."""

    labels: Any
    # The part of the labels and of the log counts that the covariates leave unexplained.
    contrast: Any
    adjusted: Any
    effect: Any
    unexplained: Any
    df: int


def doubts_about(normalised: Any, design: Design) -> list[str]:
    """A sentence for each doubt. `normalised` is an array with genes in rows and the design's samples in columns."""
    expressed = normalised[np.median(normalised, axis=1) >= LEAST_COUNT]
    if len(expressed) < FEWEST_GENES:
        return []
    logs = np.log2(expressed[np.argsort(expressed.mean(axis=1))] + LEAST_COUNT / 2)
    if outliers := list(_outliers(logs, design)):
        return outliers
    compared = {design.level, design.baseline}
    pairs = (
        pair for pair in itertools.combinations(sorted(set(design.conditions)), 2) if compared & set(pair)
    )
    return [doubt for pair in pairs if (doubt := _exchange(logs, design, *pair))]


def _outliers(logs: Any, design: Design) -> Iterator[str]:
    products = logs.T @ logs / len(logs)
    squares = np.add.outer(products.diagonal(), products.diagonal()) - 2 * products
    np.fill_diagonal(squares, np.inf)
    nearest = np.sqrt(squares.min(axis=1).clip(0))
    groupings = [design.conditions, *(v for v in design.covariates.values() if isinstance(v[0], str))]
    for position, sample in enumerate(design.samples):
        if any(values.count(values[position]) == 1 for values in groupings):
            continue  # The model expects the only sample of a batch to differ.
        others = np.arange(len(nearest)) != position
        alike = others & (np.array(design.conditions) == design.conditions[position])
        # One condition may vary more than the rest, as tumours do.
        usual = max(np.median(nearest[others]), np.median(nearest[alike]))
        if nearest[position] > max(OUTLYING * usual, LEAST_DISTANCE):
            yield (
                f"{sample} is unlike every other sample, as a failed library would be: its log2 counts differ "
                f"from the nearest one's by {nearest[position]:.2f}, where {usual:.2f} is usual."
            )


def _exchange(logs: Any, design: Design, first: str, second: str) -> str:
    chosen = np.flatnonzero(np.isin(design.conditions, [first, second]))
    if len(chosen) < FEWEST_TO_RELABEL:
        return ""
    logs, labels = logs[:, chosen], np.array(design.conditions)[chosen] == second
    covariates = model_matrix(len(design.samples), design.covariates.values())[chosen]
    if (given := _fit(logs, labels, covariates)) is None:
        return ""
    # The usual variance of genes of like expression; the rows are in that order.
    bins = np.array_split(given.unexplained / given.df, max(1, min(20, len(logs) // 200)))
    usual = np.concatenate([np.full(len(part), max(np.median(part), 1e-6)) for part in bins])
    most, best = 0, None
    for other in filter(None, (_fit(logs, *guess) for guess in _relabellings(given, covariates))):
        witnesses = _witnesses(other, given, usual)
        if witnesses > max(most, MAJORITY * _witnesses(given, other, usual)) and _splits_cleanly(other, usual):
            most, best = witnesses, other.labels
    if best is None or any(_explains(np.array(cells)[chosen], best) for cells in design.unused.values()):
        return ""
    # If the given labels hold as well, the other split is some trait that the sheet does not record.
    beside = _fit(logs, labels, np.column_stack([covariates, best]))
    if beside and beside.df > 1 and _splits_cleanly(beside, 2 * usual * np.median(beside.unexplained / usual) / beside.df):
        return ""
    moved = (
        f"{design.samples[position]} is labelled {design.conditions[position]!r} but looks like "
        f"{second if label else first!r}"
        for position, label in zip(chosen[best != labels], best[best != labels], strict=True)
    )
    return f"Samples may be swapped or mislabelled: {some(moved, 12)}, going by {most} genes."


def _fit(logs: Any, labels: Any, covariates: Any) -> Fit | None:
    """None if these labels leave nothing to estimate."""
    inverse = np.linalg.pinv(covariates)
    contrast = labels - covariates @ (inverse @ labels)
    df = len(labels) - np.linalg.matrix_rank(covariates) - 1
    if df < 1 or np.linalg.norm(contrast) < 1e-6 or min(labels.sum(), (~labels).sum()) < 2:
        return None
    contrast /= np.linalg.norm(contrast)
    adjusted = logs - (logs @ inverse.T) @ covariates.T
    effect = adjusted @ contrast
    return Fit(labels, contrast, adjusted, effect, (adjusted**2).sum(axis=1) - effect**2, df)


def _relabellings(given: Fit, covariates: Any) -> Iterator[tuple[Any, Any]]:
    """Labels and covariates as they would be after a likely slip."""
    labels, positions = given.labels, np.arange(len(given.labels))
    strongest = np.argsort(-abs(given.effect))[:200]
    effect = given.effect[strongest]
    # How far each sample strays towards the other condition, as a share of the distance between the two.
    strays = (effect @ given.adjusted[strongest] / max(effect @ effect, 1e-12) - given.contrast) / (
        np.where(labels, -1, 1) * (given.contrast @ labels) ** -1
    )
    order = np.argsort(-strays)
    sides = [order[labels[order] == side][:SUSPECTS_PER_CONDITION] for side in (False, True)]
    if 2 < (strays > 0.5).sum() <= len(labels) / 4:
        yield labels ^ (strays > 0.5), covariates
    for one in np.concatenate(sides):
        yield labels ^ (positions == one), covariates
    for one, other in itertools.product(*sides):
        exchanged = positions.copy()
        exchanged[[one, other]] = other, one
        yield labels[exchanged], covariates
        if (covariates[one] != covariates[other]).any():
            yield labels[exchanged], covariates[exchanged]  # Exchanged tubes take their batch with them.


def _clear_margin(fit: Fit, usual: Any) -> Any:
    return CLEAR_T**2 * (fit.unexplained + PRIOR_DF * usual) / (fit.df + PRIOR_DF)


def _witnesses(fit: Fit, rival: Fit, usual: Any) -> int:
    return int((rival.unexplained - fit.unexplained > 0.75 * _clear_margin(fit, usual)).sum())


def _splits_cleanly(fit: Fit, usual: Any) -> bool:
    genes = fit.effect**2 > _clear_margin(fit, usual)
    scores = fit.effect[genes] @ fit.adjusted[genes]
    return bool(genes.sum() >= FEWEST_WITNESSES and (scores @ fit.contrast) ** 2 >= CLEAN_SPLIT * (scores @ scores))


def _explains(cells: Any, labels: Any) -> bool:
    """Whether the samples split along a column of the sheet, such as a batch."""
    return len(set(zip(cells, labels, strict=True))) == len(set(cells)) <= len(cells) / 2
