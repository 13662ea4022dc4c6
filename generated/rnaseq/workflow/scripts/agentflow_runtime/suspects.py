"""Samples whose counts speak against their label: exchanged ones, and failed libraries."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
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
# A gene differs clearly at this moderated t. It takes the side of a labelling that fits it better by nearly as much.
CLEAR_T, PRIOR_DF = 4.5, 8
# Other labels win with this many genes on their side for each gene on the side of the given ones,
MAJORITY = 5
# if this many genes differ clearly, beyond the share that does by chance,
FEWEST_CHANGED, CHANCE = 20, 0.002
# and they explain this share of a principal component. A gradual trait does not split samples so cleanly.
CLEAN_SPLIT = 0.85
# A change in few genes shows among the most variable ones, and a broad one among many.
VARIABLE_GENES = (100, 1000)


@dataclass(frozen=True)
class Fit:
    """A labelling of two conditions' samples, and how each gene follows it."""

    labels: Any
    covariates: Any
    # The part of the labels and of the log counts that the covariates leave unexplained.
    contrast: Any
    adjusted: Any
    effect: Any
    unexplained: Any
    df: int

    @cached_property
    def usual(self) -> Any:
        """For each gene, the variance of genes of like expression. The rows are in the order of expression."""
        bins = np.array_split(self.unexplained / self.df, max(1, min(20, len(self.effect) // 200)))
        median_to_mean = (1 - 2 / (9 * self.df)) ** -3  # Of a chi-square, by Wilson and Hilferty.
        return np.concatenate(
            [np.full(len(part), max(np.median(part) * median_to_mean, 1e-6)) for part in bins]
        )

    @cached_property
    def margin(self) -> Any:
        """For each gene, the sum of squares that noise cannot account for."""
        return CLEAR_T**2 * (self.unexplained + PRIOR_DF * self.usual) / (self.df + PRIOR_DF)

    def witnesses_against(self, rival: "Fit") -> int:
        return int((rival.unexplained - self.unexplained > 0.75 * self.margin).sum())

    def outvotes(self, rival: "Fit") -> bool:
        return self.witnesses_against(rival) >= max(FEWEST_CHANGED, MAJORITY * rival.witnesses_against(self))

    def splits_cleanly(self) -> bool:
        if (self.effect**2 > self.margin).sum() < FEWEST_CHANGED + CHANCE * len(self.effect):
            return False
        scaled = self.adjusted / np.sqrt(self.usual)[:, None]
        ranked = scaled[np.argsort(-scaled.var(axis=1))]
        leading = (np.linalg.svd(ranked[:count], full_matrices=False)[2][:2] for count in VARIABLE_GENES)
        return any(((components @ self.contrast) ** 2).max() >= CLEAN_SPLIT for components in leading)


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
    if not (better := _better_labels(logs, given)):
        return ""
    if any(_explains(np.array(cells)[chosen], better[0]) for cells in design.unused.values()):
        return ""

    def described(position: int) -> str:
        label = design.conditions[position]
        other = first if label == second else second
        return f"{design.samples[position]} is labelled {label!r} but looks like {other!r}"

    readings = dict.fromkeys(some(map(described, chosen[other != labels]), 12) for other in better)
    return f"Samples may be swapped or mislabelled: {'; or else '.join(readings)}."


def _better_labels(logs: Any, given: Fit) -> list[Any]:
    """The labellings that fit far better than the given one. In a small design, two can fit equally well."""
    guesses = (_fit(logs, *guess) for guess in _relabellings(given))
    found = [fit for fit in guesses if fit and fit.outvotes(given)]
    gains = [(given.unexplained - fit.unexplained).sum() for fit in found]
    leading = [
        fit for fit, gain in zip(found, gains, strict=True) if gain >= max(gains) - 0.05 * abs(max(gains))
    ]
    if not (best := next((fit for fit in leading if fit.splits_cleanly()), None)):
        return []
    # If the given labels hold as well, the other split is some trait that the sheet does not record.
    beside = _fit(logs, given.labels, np.column_stack([given.covariates, best.labels]))
    if all(fit.covariates is given.covariates for fit in leading) and beside and beside.splits_cleanly():
        return []
    return [fit.labels for fit in leading]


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
    return Fit(labels, covariates, contrast, adjusted, effect, (adjusted**2).sum(axis=1) - effect**2, df)


def _relabellings(given: Fit) -> Iterator[tuple[Any, Any]]:
    """Labels and covariates as they would be after a likely slip."""
    labels, covariates, positions = given.labels, given.covariates, np.arange(len(given.labels))
    strongest = np.argsort(-abs(given.effect))[:200]
    effect = given.effect[strongest]
    scores = effect @ given.adjusted[strongest] / max(effect @ effect, 1e-12)
    # How far each sample strays towards the other condition, as a share of the distance between the two.
    strays = np.where(labels, -1, 1) * (scores - given.contrast) * (given.contrast @ labels)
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


def _explains(cells: Any, labels: Any) -> bool:
    """Whether the samples split along a column of the sheet, such as a batch."""
    return len(set(zip(cells, labels, strict=True))) == len(set(cells)) <= len(cells) / 2
