"""t-tests and rank tests between two groups, with SciPy."""

import agentflow_runtime.into_log

import math
from dataclasses import astuple, dataclass, fields
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from agentflow_runtime import cells, figures
from agentflow_runtime.errors import BadOutput, DataError, Misfit, some
from agentflow_runtime.findings import SHOWN_ROWS, percent, show, show_p
from agentflow_runtime.frames import Labels, frame_of, one_row_per_subject
from agentflow_runtime.job import Job, run
from agentflow_runtime.joins import join_sheet
from agentflow_runtime.levels import require_level
from agentflow_runtime.tables import Table

PLOTTED = 6
# Beyond this many pairwise differences, the shift's interval would take too much memory.
MAX_DIFFERENCES = 25_000_000


@dataclass
class Result:
    measure: str
    n_baseline: int
    n_level: int
    mean_baseline: float
    mean_level: float
    difference: float = math.nan
    lower: float = math.nan
    upper: float = math.nan
    effect_size: float = math.nan
    statistic: float = math.nan
    df: float = math.nan
    p_value: float = math.nan
    adjusted_p: float = math.nan


def read_frame(job: Job) -> tuple[Any, list[str], Table]:
    table, measures = job.table("table"), job.params["measures"]
    if job.paths("groups"):
        table, features, notes = join_sheet(table, job.table("groups"))
        measures = measures or features
        job.findings.notes += notes
    keys = list(filter(None, [job.params["group"], job.params["pair_by"]]))
    if not measures or set(measures) & set(keys):
        raise Misfit("Name the columns to test under measures, apart from the group and the subject.")
    frame = frame_of(table, measures, keys).dropna(subset=keys)
    return frame, measures, table


def two_levels(job: Job, groups: Any) -> tuple[str, str]:
    column = job.params["group"]
    baseline, level = (
        None if job.params[name] is None else require_level(job.params[name], column, groups)
        for name in ("baseline", "level")
    )
    rest = [name for name in cells.sort_levels(groups) if name not in (baseline, level)]
    unnamed = (baseline is None) + (level is None)
    if (unnamed and len(rest) != unnamed) or (baseline is not None and baseline == level):
        raise Misfit(
            f"The column {column!r} has the groups {some(map(repr, cells.sort_levels(groups)), 12)}. "
            "Name two: level and baseline."
        )
    return baseline or rest.pop(0), level or rest.pop(0)


def samples_of(
    job: Job, frame: Any, measures: list[str], levels: tuple[str, str]
) -> dict[str, tuple[Any, Any]]:
    """For each measure, the values of the baseline and of the level; in step with each other if paired."""
    first, second = (frame[frame[job.params["group"]] == level] for level in levels)
    if subject := job.params["pair_by"]:
        for rows in (first, second):
            if twice := list(rows[subject][rows[subject].duplicated()]):
                raise DataError(
                    f"{subject} {some(twice)} has more than one row in a group, so the pairs are unclear."
                )
        first, second = first.set_index(subject).align(second.set_index(subject), join="inner", axis=0)
    samples = {}
    for measure, a, b in zip(
        measures, first[measures].to_numpy().T, second[measures].to_numpy().T, strict=True
    ):
        gaps = [np.isnan(a) | np.isnan(b)] * 2 if subject else [np.isnan(a), np.isnan(b)]
        samples[measure] = a[~gaps[0]], b[~gaps[1]]
    return samples


def t_test(job: Job, result: Result, a: Any, b: Any) -> None:
    if job.params["pair_by"]:
        test = stats.ttest_rel(b, a, alternative=job.params["alternative"])
        spread, df = (b - a).std(ddof=1), len(a) - 1
    else:
        test = stats.ttest_ind(
            b, a, equal_var=job.params["equal_variance"], alternative=job.params["alternative"]
        )
        df = len(a) + len(b) - 2
        spread = math.sqrt((len(a) * a.var() + len(b) * b.var()) / df)
    if spread > 1e-12 * abs(b.mean()):
        result.difference = b.mean() - a.mean()
        result.lower, result.upper = test.confidence_interval(job.params["confidence"])
        result.effect_size = result.difference / spread * (1 - 3 / (4 * df - 1))
        result.statistic, result.df, result.p_value = (
            float(test.statistic),
            float(test.df),
            float(test.pvalue),
        )


def rank_test(job: Job, result: Result, a: Any, b: Any) -> None:
    alternative = job.params["alternative"]
    if job.params["pair_by"]:
        # Rounded, so that differences that are equal on paper tie.
        changes = np.array([float(f"{change:.12g}") for change in b - a])
        changes = changes[changes != 0]
        if not (n := len(changes)):
            return
        test = stats.wilcoxon(changes, alternative=alternative)
        total, spread = n * (n + 1) / 2, math.sqrt(n * (n + 1) * (2 * n + 1) / 24)
        above = stats.rankdata(abs(changes))[changes > 0].sum()
        shifts = np.add.outer(changes, changes)[np.triu_indices(n)] / 2 if total < MAX_DIFFERENCES else None
    else:
        if np.ptp(np.concatenate([a, b])) == 0:
            return
        test = stats.mannwhitneyu(b, a, alternative=alternative)
        total = len(a) * len(b)
        above, spread = test.statistic, math.sqrt(total * (len(a) + len(b) + 1) / 12)
        shifts = np.subtract.outer(b, a).ravel() if total < MAX_DIFFERENCES else None
    result.statistic, result.p_value, result.effect_size = (
        float(above),
        float(test.pvalue),
        float(2 * above / total - 1),
    )
    if shifts is not None:
        shifts.sort()
        result.difference = float(np.median(shifts))
        outside = math.floor(total / 2 - stats.norm.ppf((1 + job.params["confidence"]) / 2) * spread + 0.5)
        if outside > 0:
            result.lower, result.upper = shifts[outside - 1], shifts[-outside]


def method_name(job: Job) -> str:
    if job.params["method"] == "rank_test":
        return (
            "Wilcoxon signed-rank test" if job.params["pair_by"] else "Mann-Whitney (Wilcoxon rank-sum) test"
        )
    if job.params["pair_by"]:
        return "Paired t-test"
    return ("Student's" if job.params["equal_variance"] else "Welch's") + " t-test for independent samples"


def report_tests(job: Job, results: list[Result], names: list[str], rows: int) -> None:
    alpha, first, several = job.params["alpha"], results[0], len(results) > 1
    hits = sum(result.adjusted_p < alpha for result in results)
    if several:
        untested = sum(math.isnan(result.p_value) for result in results)
        verdict = (
            f"{hits} of {len(results)} measures differ at FDR {percent(alpha)} (Benjamini-Hochberg); "
            f"{untested} had too few or only equal values to be tested. "
            f"Of {rows} observations, each test uses those with a value."
        )
    else:
        used = first.n_baseline + first.n_level
        verdict = (
            f"The mean of {first.measure} is {show(first.mean_baseline)} in {names[0]} and {show(first.mean_level)} in "
            f"{names[1]}. The difference is {'significant' if hits else 'not significant'} at {alpha:g} "
            f"(p = {show_p(first.p_value)}). {used} of {rows} observations were used"
            + (
                "."
                if used == rows
                else "; the rest lack a value or a partner, repeat a subject, or are in other groups."
            )
        )
    ranks = job.params["method"] == "rank_test"
    sides = {"greater": "one-sided, for an increase", "less": "one-sided, for a decrease"}.get(
        job.params["alternative"], "two-sided"
    )
    estimate = (
        "the Hodges-Lehmann shift with a two-sided, approximate interval" if ranks else "that of the means"
    )
    header = ["Measure", "Difference", f"{percent(job.params['confidence'])} CI"]
    header += ["Rank-biserial r", "W"] if ranks else ["Hedges' g", "t", "df"]
    job.findings.add(
        "test",
        f"{method_name(job)}: {names[1]} versus {names[0]}",
        f"{verdict} The test is {sides}. The difference is {estimate}, {names[1]} minus {names[0]}.",
        [*header, "p", *["Adjusted p"] * several],
        (
            [
                item.measure,
                item.difference,
                f"{show(item.lower)} to {show(item.upper)}",
                item.effect_size,
                item.statistic,
                *[item.df] * (not ranks),
                show_p(item.p_value),
                *[show_p(item.adjusted_p)] * several,
            ]
            for item in results
        ),
    )


def report_groups(job: Job, samples: dict[str, tuple[Any, Any]], names: list[str]) -> None:
    rows = []
    for measure, pair in list(samples.items())[:SHOWN_ROWS]:
        for name, values in zip(names, map(pd.Series, pair), strict=True):
            quartiles = f"{show(values.quantile(0.25))} to {show(values.quantile(0.75))}"
            rows.append([measure, name, len(values), values.mean(), values.std(), values.median(), quartiles])
    header = ["Measure", "Group", "n", "Mean", "SD", "Median", "Quartiles"]
    job.findings.add("group_summary", "The groups", "", header, rows, most=len(rows))
    shown = list(samples.items())[:PLOTTED]
    figure = figures.new_figure(width=1.5 + 2.2 * len(shown), height=4)
    jitter = np.random.default_rng(0)
    for axes, (measure, pair) in zip(figure.subplots(1, len(shown), squeeze=False)[0], shown, strict=True):
        axes.boxplot(pair, tick_labels=names, showfliers=False, widths=0.5, medianprops={"color": "black"})
        for position, values in enumerate(pair):
            spots = position + 1 + jitter.uniform(-0.15, 0.15, len(values))
            axes.scatter(spots, values, s=14, alpha=0.7, color=figures.COLOURS[position], linewidths=0)
        axes.set_ylabel(measure)
    job.findings.add("boxes", "Box plot", figure=figures.save(figure, job.output("box_plot")))


def main(job: Job) -> None:
    frame, measures, table = read_frame(job)
    column = job.params["group"]
    levels = two_levels(job, frame[column])
    frame = frame[frame[column].isin(levels)]
    if not job.params["pair_by"]:
        frame = one_row_per_subject(job, table, frame)
    samples = samples_of(job, frame, measures, levels)
    results = []
    for measure, (a, b) in samples.items():
        results.append(Result(measure, len(a), len(b), float(a.mean()), float(b.mean())))
        if min(len(a), len(b)) > 1:
            (rank_test if job.params["method"] == "rank_test" else t_test)(job, results[-1], a, b)
    tested = [result for result in results if not math.isnan(result.p_value)]
    if not tested:
        raise DataError(
            "Nothing can be tested: each group needs at least two values (or pairs), and they must vary."
        )
    if odd := [
        result.measure for result in tested if not 0 <= result.p_value <= 1 or result.lower > result.upper
    ]:
        raise BadOutput(f"The test gave an impossible p-value or interval for {some(odd)}.")
    for result, adjusted in zip(
        tested, stats.false_discovery_control([item.p_value for item in tested]), strict=True
    ):
        result.adjusted_p = float(adjusted)
    results.sort(key=lambda result: (math.isnan(result.p_value), result.p_value))
    job.write("tests", [field.name for field in fields(Result)], map(astuple, results))
    labels = Labels(job.params["labels"])
    names = [labels.of(column, level) for level in levels]
    names = [f"{column} {name}" if len(name) < 4 else name for name in names]
    report_tests(job, results, names, len(table.rows))
    report_groups(job, {result.measure: samples[result.measure] for result in results}, names)


if __name__ == "__main__":
    run(main)
