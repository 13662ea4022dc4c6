"""Kaplan-Meier curves and log-rank tests with lifelines."""

import agentflow_runtime.into_log

import math
from typing import Any

import numpy as np
import pandas as pd
from lifelines import CoxPHFitter, KaplanMeierFitter
from lifelines.statistics import logrank_test, multivariate_logrank_test
from lifelines.utils import median_survival_times

from agentflow_runtime import cells, figures
from agentflow_runtime.errors import BadOutput, Misfit
from agentflow_runtime.findings import percent, show, show_p
from agentflow_runtime.follow_up import FollowUp, read_follow_up
from agentflow_runtime.frames import Labels
from agentflow_runtime.job import Job, run
from agentflow_runtime.levels import require_level

MAX_GROUPS = 12


def members_by_group(job: Job, data: FollowUp) -> dict[str, Any]:
    """A mask of rows for each group, the baseline first."""
    column = job.params["group"]
    if not column:
        return {"all": pd.Series(True, data.frame.index)}
    values = data.frame[column]
    levels = [require_level(level, column, values) for level in job.params["groups"]] or cells.sort_levels(
        values
    )
    if len(levels) > MAX_GROUPS:
        raise Misfit(f"The column {column!r} has {len(levels)} different values. Put them into groups first.")
    if job.params["baseline"] is not None:
        levels = list(dict.fromkeys([require_level(job.params["baseline"], column, levels), *levels]))
    if left_out := (~values.isin(levels)).sum():
        job.findings.notes.append(
            f"{left_out} rows are in other groups of {column}, and are in no curve or test."
        )
    return {Labels(job.params["labels"]).of(column, level): values == level for level in levels}


def reached(time: float) -> str:
    return "not reached" if math.isinf(time) else show(float(time))


def report_medians(job: Job, data: FollowUp, curves: dict[str, Any]) -> None:
    rows = []
    for name, curve in curves.items():
        lower, upper = median_survival_times(curve.confidence_interval_).iloc[0]
        events = int(curve.event_observed.sum())
        rows.append(
            [
                name,
                len(curve.durations),
                events,
                reached(curve.median_survival_time_),
                f"{reached(lower)} to {reached(upper)}",
            ]
        )
    header = [
        job.params["group"] or "Group",
        "n",
        "Events",
        "Median",
        f"{percent(job.params['confidence'])} CI",
    ]
    text = f"{data.account} Medians are in the unit of {job.params['time']}; intervals are log-log."
    job.findings.add("medians", "Median survival", text, header, rows)


def report_times(job: Job, curves: dict[str, Any]) -> None:
    rows = []
    for time in job.params["times"]:
        for name, curve in curves.items():
            lower, upper = curve.confidence_interval_.loc[:time].iloc[-1]
            if time > curve.durations.max() and curve.predict(time) > 0:
                rows.append([time, name, "past the last follow-up", "", 0])
            else:
                at_risk = int((curve.durations >= time).sum())
                rows.append(
                    [
                        time,
                        name,
                        percent(curve.predict(time)),
                        f"{percent(lower)} to {percent(upper)}",
                        at_risk,
                    ]
                )
    if rows:
        header = [
            job.params["time"],
            "Group",
            "Surviving",
            f"{percent(job.params['confidence'])} CI",
            "At risk",
        ]
        job.findings.add("survival_at", "Survival at the chosen times", "", header, rows, most=len(rows))


def report_test(job: Job, data: FollowUp, members: dict[str, Any]) -> str:
    """Returns the p-value as shown."""
    names = pd.concat(pd.Series(name, mask.index[mask]) for name, mask in members.items())
    test = multivariate_logrank_test(data.time[names.index], names, data.event[names.index])
    if math.isnan(test.p_value):
        raise BadOutput("The log-rank test gave no p-value.")
    (baseline, reference), *others = members.items()
    rows = []
    for name, mask in others:
        both = pd.DataFrame({"time": data.time, "event": data.event, "group": mask.astype(float)})[
            mask | reference
        ]
        ratio, interval = "none: a group has no events", ""
        if data.event[mask].any() and data.event[reference].any():
            model = CoxPHFitter(alpha=1 - job.params["confidence"]).fit(both, "time", "event")
            lower, upper = np.exp(model.confidence_intervals_.iloc[0])
            ratio, interval = show(model.hazard_ratios_.iloc[0]), f"{show(lower)} to {show(upper)}"
        pair = logrank_test(data.time[mask], data.time[reference], data.event[mask], data.event[reference])
        rows.append([f"{name} vs {baseline}", ratio, interval, show_p(pair.p_value)])
    verdict = "significant" if test.p_value < 0.05 else "not significant"
    job.findings.add(
        "log_rank",
        "Log-rank test",
        f"Log-rank p = {show_p(test.p_value)} (chi-square {show(float(test.test_statistic))}, {len(others)} df): the "
        f"difference by {job.params['group']} is {verdict} at 0.05."
        + (
            " The p-values of the single comparisons are not adjusted for their number."
            if len(others) > 1
            else ""
        ),
        ["Comparison", "Unadjusted hazard ratio", f"{percent(job.params['confidence'])} CI", "Log-rank p"],
        rows,
    )
    return show_p(test.p_value)


def draw(job: Job, curves: dict[str, Any], p_value: str | None) -> None:
    figure = figures.new_figure(height=4.6 + 0.25 * len(curves))
    axes, below = figure.subplots(2, sharex=True, height_ratios=[4, 0.25 * len(curves)])
    for position, (name, curve) in enumerate(curves.items()):
        colour = figures.COLOURS[position % len(figures.COLOURS)]
        style = "-" if position < len(figures.COLOURS) else "--"
        axes.step(curve.timeline, curve.survival_function_, style, where="post", color=colour, label=name)
        axes.fill_between(
            curve.timeline,
            *curve.confidence_interval_.T.to_numpy(),
            step="post",
            color=colour,
            alpha=0.12,
            lw=0,
        )
        censored = np.unique(curve.durations[curve.event_observed == 0])
        axes.plot(censored, curve.survival_function_.loc[censored], "|", color=colour, markersize=5)
    last = max(curve.timeline.max() for curve in curves.values())
    axes.set(
        ylim=(0, 1.02),
        xlim=(-0.03 * last, 1.02 * last),
        xlabel=job.params["time"],
        ylabel="Share without the event",
    )
    axes.tick_params(labelbottom=True)
    axes.legend(title=job.params["group"], frameon=False)
    if p_value:
        axes.text(0.03, 0.04, f"log-rank p = {p_value}", transform=axes.transAxes)
    for position, curve in enumerate(curves.values()):
        for tick in (tick for tick in axes.get_xticks() if 0 <= tick <= last):
            below.text(tick, position, (curve.durations >= tick).sum(), ha="center", va="center", fontsize=8)
    below.set(ylim=(len(curves) - 0.5, -0.5), frame_on=False)
    below.set_title("At risk", loc="left", fontsize=9)
    below.set_yticks(range(len(curves)), list(curves), fontsize=8)
    below.tick_params(length=0, labelbottom=False)
    job.findings.add(
        "curves", "Kaplan-Meier curves", figure=figures.save(figure, job.output("survival_plot"))
    )


def main(job: Job) -> None:
    data = read_follow_up(job, job.table("table"), [], list(filter(None, [job.params["group"]])))
    members = members_by_group(job, data)
    curves = {
        name: KaplanMeierFitter(alpha=1 - job.params["confidence"]).fit(data.time[mask], data.event[mask])
        for name, mask in members.items()
    }
    for name, curve in curves.items():
        survival = curve.survival_function_.iloc[:, 0]
        if not (survival.between(0, 1).all() and survival.is_monotonic_decreasing):
            raise BadOutput(f"The survival curve of {name!r} rises, or leaves the range from 0 to 1.")
    rows = (
        (name, *row)
        for name, curve in curves.items()
        for row in pd.concat(
            [curve.event_table["at_risk"], curve.survival_function_, curve.confidence_interval_], axis=1
        ).itertuples()
    )
    job.write("estimates", ["group", "time", "at_risk", "survival", "lower", "upper"], rows)
    report_medians(job, data, curves)
    report_times(job, curves)
    if len(members) == 1:
        job.findings.add("log_rank", "Log-rank test", "There is one group only, so nothing was compared.")
    draw(job, curves, report_test(job, data, members) if len(members) > 1 else None)


if __name__ == "__main__":
    run(main)
