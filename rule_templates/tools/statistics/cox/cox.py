"""A Cox model with lifelines, and Grambsch and Therneau's test of proportional hazards."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from lifelines import CoxPHFitter, KaplanMeierFitter
from lifelines.exceptions import ConvergenceError, ConvergenceWarning
from scipy import stats

from agentflow.runtime import cells, figures
from agentflow.runtime.errors import BadOutput, DataError, Misfit, some
from agentflow.runtime.findings import percent, show, show_p
from agentflow.runtime.follow_up import FollowUp, read_follow_up
from agentflow.runtime.frames import Labels
from agentflow.runtime.job import Job, run
from agentflow.runtime.levels import is_category, require_level

MAX_LEVELS = 30
EVENTS_PER_TERM = 10


@dataclass(frozen=True)
class Term:
    column: str
    comparison: str
    values: Any


def terms_of(job: Job, data: FollowUp, column: str) -> list[Term]:
    values = data.frame[column]
    if values.nunique() == 1:
        raise Misfit(f"All rows used have the same {column}, so its effect cannot be estimated.")
    if values.dtype != object:
        if column in job.params["baselines"]:
            raise Misfit(f"{column} has a baseline but is used as a number. Set its scale to category.")
        return [Term(column, "per 1 unit", values)]
    levels, labels = cells.sort_levels(values), Labels(job.params["labels"])
    if len(levels) > MAX_LEVELS:
        raise Misfit(f"The column {column!r} has {len(levels)} different values, too many for a predictor.")
    if eventless := [level for level in levels if not data.event[values == level].any()]:
        raise Misfit(
            f"No event happened where {column} is {some(map(repr, eventless))}, so no hazard ratio exists for it. "
            "Merge that level with another, or leave the column out."
        )
    baseline = require_level(job.params["baselines"].get(column, levels[0]), column, levels)
    return [
        Term(
            column,
            f"{labels.of(column, level)} vs {labels.of(column, baseline)}",
            (values == level).astype(float),
        )
        for level in levels
        if level != baseline
    ]


def require_estimable(job: Job, terms: list[Term], design: Any, strata: Any) -> None:
    scaled = (design - design.groupby(strata).transform("mean")) / design.std()
    rank = np.linalg.matrix_rank(scaled)
    if rank == len(terms):
        return
    tangled = dict.fromkeys(
        term.column
        for name, term in zip(design, terms, strict=True)
        if np.linalg.matrix_rank(scaled.assign(**{name: 0})) == rank
    )
    raise Misfit(
        f"The effects of {some([*tangled, *job.params['strata']], 12)} cannot be told apart, as one follows from the "
        "others. A column that only repeats another can be left out. If the column of interest is confounded, no "
        "analysis can separate them, and leaving a column out would only hide that."
    )


def fit(job: Job, data: FollowUp, design: Any, strata: Any) -> Any:
    frame = design.assign(time=data.time, event=data.event, stratum=strata)
    model = CoxPHFitter(
        alpha=1 - job.params["confidence"], strata="stratum" if job.params["strata"] else None
    )
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", ConvergenceWarning)
        try:
            model.fit(frame if job.params["strata"] else frame.drop(columns="stratum"), "time", "event")
        except ConvergenceError:
            model = None
    if model is None or any("Newton-Raphson" in str(warning.message) for warning in caught):
        raise DataError(
            "The Cox model does not converge: there are too few events, or a predictor separates them fully."
        )
    if not np.isfinite(model.summary[["coef", "se(coef)", "p"]].to_numpy()).all():
        raise BadOutput("The Cox model ended without an estimate or a p-value for some term.")
    return model


def score_for_time(data: FollowUp, design: Any, strata: Any, coefficients: Any) -> tuple[Any, Any]:
    """Score and information of the model extended by covariate x g(time), with Efron's ties.

    g is one minus the Kaplan-Meier estimate, as in cox.zph of R's survival 3. lifelines has only the
    older approximation, with no test for a whole factor or for the whole model.
    """
    curve = KaplanMeierFitter().fit(data.time, data.event).survival_function_.iloc[:, 0]
    scale = 1 - curve.shift(fill_value=1.0)
    scale -= scale[data.time[data.event]].mean()
    size = design.shape[1]
    score, information = np.zeros(size), np.zeros((2 * size, 2 * size))
    for _, rows in design.groupby(strata):
        order = data.time[rows.index].sort_values(ascending=False).index
        x = (rows.loc[order] - rows.mean()).to_numpy()
        times, died = data.time[order].to_numpy(), data.event[order].to_numpy()
        risk = np.exp(x @ coefficients)
        augmented = np.column_stack([np.ones(len(x)), x])
        at_risk, start = np.zeros((size + 1, size + 1)), 0
        for time in np.unique(times[died])[::-1]:
            end = np.searchsorted(-times, -time, side="right")
            block, weights = augmented[start:end], risk[start:end]
            at_risk += (block.T * weights) @ block
            tied = died[start:end] & (times[start:end] == time)
            leaving = (block[tied].T * weights[tied]) @ block[tied]
            sums = at_risk - np.arange(tied.sum())[:, None, None] / tied.sum() * leaving
            moments = sums / sums[:, :1, :1]
            means, g = moments[:, 0, 1:], scale[time]
            score += g * (block[tied, 1:].sum(axis=0) - means.sum(axis=0))
            information += np.kron([[1, g], [g, g * g]], moments[:, 1:, 1:].sum(axis=0) - means.T @ means)
            start = end
    return score, information


def report_proportionality(job: Job, terms: list[Term], score: Any, information: Any) -> None:
    size = len(terms)
    groups = [
        (name, [i for i, term in enumerate(terms) if term.column == name])
        for name in job.params["covariates"]
    ]
    tests = []
    for name, members in [*groups, ("all terms (global)", list(range(size)))]:
        chosen = [*range(size), *(size + i for i in members)]
        vector = np.concatenate([np.zeros(size), score[members]])
        statistic = float(
            vector @ np.linalg.pinv(information[np.ix_(chosen, chosen)], hermitian=True) @ vector
        )
        tests.append((name, statistic, len(members), float(stats.chi2.sf(statistic, len(members)))))
    if doubtful := [name for name, _, _, p in tests if p < 0.05]:
        verdict = f"There is evidence against proportional hazards (p < 0.05) for {some(doubtful, 12)}."
        job.findings.warnings.append(f"{verdict} Such a hazard ratio is an average over the follow-up.")
    else:
        verdict = "There is no evidence against proportional hazards: every test has p > 0.05."
    job.findings.add(
        "proportional_hazards",
        "Check of proportional hazards",
        f"{verdict} This is the score test of Grambsch and Therneau, on Kaplan-Meier time.",
        ["Term", "Chi-square", "df", "p"],
        ([name, statistic, df, show_p(p)] for name, statistic, df, p in tests),
    )


def draw_forest(job: Job, rows: list[tuple[str, str, float, float, float, float]]) -> None:
    figure = figures.new_figure(height=1.2 + 0.4 * len(rows))
    axes = figure.subplots()
    for position, (_, _, ratio, lower, upper, _) in enumerate(rows):
        axes.errorbar(
            ratio, position, xerr=[[ratio - lower], [upper - ratio]], fmt="s", color=figures.COLOURS[0]
        )
    axes.axvline(1, color="grey", linewidth=0.8)
    axes.set(
        xscale="log",
        xlabel=f"Hazard ratio with {percent(job.params['confidence'])} CI",
        ylim=(len(rows) - 0.5, -0.5),
    )
    figures.plain_log_ticks(axes.xaxis)
    axes.set_yticks(range(len(rows)), [f"{column}: {comparison}" for column, comparison, *_ in rows])
    job.findings.add("forest", "Forest plot", figure=figures.save(figure, job.output("forest_plot")))


def main(job: Job) -> None:
    table, covariates = job.table("table"), job.params["covariates"]
    categories = [column for column in covariates if is_category(table, column, job.params["scales"])]
    numbers = [column for column in covariates if column not in categories]
    data = read_follow_up(job, table, numbers, [*categories, *job.params["strata"]])
    terms = [term for column in covariates for term in terms_of(job, data, column)]
    design = pd.DataFrame({f"term{position}": term.values for position, term in enumerate(terms)})
    strata = (
        data.frame.groupby(job.params["strata"]).ngroup()
        if job.params["strata"]
        else pd.Series(0, design.index)
    )
    require_estimable(job, terms, design, strata)
    model = fit(job, data, design, strata)
    limits = np.exp(model.confidence_intervals_)
    rows: list[Any] = [
        (
            term.column,
            term.comparison,
            model.hazard_ratios_[name],
            *limits.loc[name],
            model.summary["p"][name],
        )
        for name, term in zip(design, terms, strict=True)
    ]
    job.write("coefficients", ["term", "comparison", "hazard_ratio", "lower", "upper", "p_value"], rows)
    if data.event.sum() < EVENTS_PER_TERM * len(terms):
        job.findings.warnings.append(
            f"{data.event.sum()} events are few for {len(terms)} terms; the estimates may be unstable."
        )
    stratified = f", stratified by {some(job.params['strata'], 12)}" if job.params["strata"] else ""
    job.findings.add(
        "hazard_ratios",
        "Hazard ratios from the Cox model",
        f"{data.account} All terms are in one model{stratified} (Efron's ties, Wald tests). The likelihood-ratio test "
        f"of the model gives p = {show_p(model.log_likelihood_ratio_test().p_value)}; its concordance is "
        f"{show(float(model.concordance_index_))}.",
        ["Term", "Comparison", "Hazard ratio", f"{percent(job.params['confidence'])} CI", "p"],
        (
            [column, what, ratio, f"{show(low)} to {show(high)}", show_p(p)]
            for column, what, ratio, low, high, p in rows
        ),
        most=len(rows),
    )
    spread = design.std()
    report_proportionality(
        job, terms, *score_for_time(data, design / spread, strata, (model.params_ * spread).to_numpy())
    )
    draw_forest(job, rows)


if __name__ == "__main__":
    run(main)
