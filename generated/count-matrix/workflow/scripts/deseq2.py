"""Differential expression with PyDESeq2."""

import agentflow_runtime.into_log

import re
from typing import Any

import numpy as np
import pandas as pd
from pydeseq2.dds import DeseqDataSet
from pydeseq2.ds import DeseqStats

from agentflow_runtime import figures
from agentflow_runtime.errors import DataError, some
from agentflow_runtime.findings import percent, show, show_p
from agentflow_runtime.frames import frame_of, is_category, require_level
from agentflow_runtime.job import Job, run
from agentflow_runtime.matrices import FRACTIONS, require_matrix, why_not_counts
from agentflow_runtime.names import is_subject_column, require_match

DATE = re.compile(r"\d{1,2}-(Mar|Sep|Dec|Oct|Feb|Apr|Nov)|(Mar|Sep|Dec)-\d\d|\d{4}-\d\d-\d\d.*")
RENAMED = {
    "baseMean": "base_mean",
    "log2FoldChange": "log2_fold_change",
    "lfcSE": "standard_error",
    "stat": "statistic",
    "pvalue": "p_value",
    "padj": "adjusted_p",
}


def read_counts(job: Job) -> tuple[Any, Any]:
    table = job.table("counts")
    matrix = require_matrix(table)
    reason = why_not_counts(matrix)
    if reason and not (reason == FRACTIONS and job.params["estimated"]):
        raise DataError(
            f"{table.name} does not hold raw counts: {reason}. Supply the counts from before normalisation."
        )
    if reason:
        job.findings.notes.append("The counts are estimates with fractions, and were rounded.")
    counts = pd.DataFrame(matrix.values, index=matrix.features).round().astype("int64")
    if dates := [gene for gene in matrix.features if DATE.fullmatch(gene)]:
        raise DataError(
            f"A spreadsheet has turned gene names in {table.name} into dates: {some(dates)}. Restore them."
        )
    if counts.index.has_duplicates:
        raise DataError(
            f"{table.name} lists genes twice: {some(counts.index[counts.index.duplicated()])}. Use unique ids."
        )
    if empty := list(counts.columns[counts.sum() == 0]):
        raise DataError(f"{some(empty)} has no reads in {table.name}.")
    return counts, pd.Series(matrix.symbols or matrix.features, index=counts.index)


def read_design(job: Job, names: list[str]) -> Any:
    sheet, factor, covariates = job.table("samples"), job.params["factor"], job.params["covariates"]
    if factor in covariates:
        raise DataError(f"{factor} is what is tested, so it cannot also be corrected for.")
    match = require_match(names, "the count table", sheet)
    job.findings.notes += filter(None, [match.note])
    categories = [
        name
        for name in covariates
        if is_subject_column(name) or is_category(sheet, name, job.params["scales"])
    ]
    for name in (name for name in covariates if name not in categories and name not in job.params["scales"]):
        levels = set(sheet.levels(name))
        if len(levels) < len(sheet.rows) and levels == {str(number + 1) for number in range(len(levels))}:
            raise DataError(
                f"{name} looks like numbered blocks or pairs. Set its scale to category or number."
            )
    design = frame_of(sheet, [name for name in covariates if name not in categories], [*categories, factor])
    if len(design.assign(**{" sample": sheet.text(match.column)}).drop_duplicates()) > len(names):
        raise DataError(f"{sheet.name} lists a sample twice, with different values.")
    design = design.iloc[[match.row_of[name] for name in names]].set_axis(names)
    if incomplete := list(design.index[design.isna().any(axis=1)]):
        raise DataError(
            f"{some(incomplete)} lacks a value for {some(design.columns[design.isna().any()])} in {sheet.name}."
        )
    for column in sheet.header:
        subjects = pd.Series([sheet.text(column)[match.row_of[name]] for name in names], index=names)
        if (
            is_subject_column(column)
            and column not in design
            and subjects.duplicated().any()
            and subjects.nunique() > 1
        ):
            job.findings.warnings.append(
                f"Several samples share a value of {column}, which the model does not include. If they come from "
                f"the same subjects, add {column} to the covariates."
            )
    return design


def check_design(design: Any, factor: str, level: str, baseline: str) -> None:
    if level == baseline:
        raise DataError(f"The level and the baseline are both {level!r}.")
    if single := [name for name in (level, baseline) if (design[factor] == name).sum() < 2]:
        raise DataError(f"The condition {some(single)} has only one sample. A test needs replicates.")
    if constant := [name for name in design if design[name].nunique() == 1]:
        raise DataError(
            f"All samples have the same {some(constant)}, so there is nothing to correct for. Remove it."
        )
    terms = pd.get_dummies(design, drop_first=True).astype(float).assign(**{" intercept": 1.0})
    if np.linalg.matrix_rank(terms) < terms.shape[1]:
        raise DataError(
            f"The effects of {some(design.columns, 12)} cannot be told apart: one is confounded with, or nested in, "
            "the others. If the tested condition is confounded, no analysis can separate them."
        )
    if terms.shape[1] >= len(terms):
        raise DataError(f"{len(terms)} samples are too few for a model of {some(design.columns, 12)}.")


def fit(job: Job, counts: Any, design: Any, level: str, baseline: str) -> tuple[Any, Any]:
    # The formula sees only names of our own making, so the user's names stay text.
    coded = pd.DataFrame(index=design.index)
    for position, column in enumerate(design):
        values = design[column]
        if values.dtype == object:
            codes = {name: f"level{number}" for number, name in enumerate(sorted(set(values)))}
            coded[f"term{position}"] = values.map(codes)
        else:
            coded[f"term{position}"] = (values - values.mean()) / values.std()
    formula = "~" + "+".join(coded.columns)
    # Starting workers takes longer than a small table does.
    workers = job.threads if counts.size > 50_000 else 1
    data = DeseqDataSet(counts=counts.T, metadata=coded, design=formula, n_cpus=workers)
    data.deseq2()
    contrast = [coded.columns[-1], codes[level], codes[baseline]]
    stats = DeseqStats(data, contrast=contrast, alpha=job.params["fdr"], n_cpus=workers)
    stats.summary()
    return stats.results_df.rename(columns=RENAMED), data.obs["size_factors"]


def draw_volcano(job: Job, results: Any, comparison: str) -> None:
    tested = results.dropna(subset=["p_value"])
    height = -np.log10(tested["p_value"].clip(lower=1e-300))
    figure = figures.new_figure()
    axes = figure.subplots()
    for direction, colour in (("", "#BBBBBB"), ("down", figures.COLOURS[0]), ("up", figures.COLOURS[1])):
        chosen = tested["direction"] == direction
        label = f"{direction or 'not significant'} ({chosen.sum()})"
        axes.scatter(
            tested["log2_fold_change"][chosen], height[chosen], s=8, color=colour, linewidths=0, label=label
        )
    for gene, row in tested[tested["direction"] != ""].head(8).iterrows():
        axes.annotate(
            row["symbol"],
            (row["log2_fold_change"], height[gene]),
            (3, 2),
            textcoords="offset points",
            fontsize=7,
        )
    axes.set(xlabel=f"log2 fold change, {comparison}", ylabel="-log10 p-value")
    figure.legend(loc="outside upper center", ncols=3, frameon=False, markerscale=2)
    figures.save(figure, job.output("volcano_plot"))


def report(job: Job, results: Any, design: Any, level: str, baseline: str) -> None:
    factor, fdr, least = job.params["factor"], job.params["fdr"], job.params["min_log2_fold_change"]
    up, down = ((results["direction"] == direction).sum() for direction in ("up", "down"))
    sizes = ", ".join(f"{count} {name}" for name, count in design[factor].value_counts().sort_index().items())
    cutoff = f"FDR {percent(fdr)}" + (
        f" and |log2 fold change| of at least {show(float(least))}" if least else ""
    )
    terms = [name if design[name].dtype == object else f"{name} (as a number)" for name in design]
    strong = ((results["direction"] != "") & (results["log2_fold_change"].abs() > 1)).sum()
    job.findings.add(
        "changed_genes",
        f"Genes that change: {level} versus {baseline}",
        f"{up + down} genes are significant at {cutoff}: {up} up and {down} down in {level}; {strong} of them change "
        f"more than two-fold. The table has {len(results)} genes, of which {results['p_value'].notna().sum()} could be "
        f"tested and {results['adjusted_p'].notna().sum()} passed the filter for low counts. All {len(design)} samples "
        f"were used ({sizes}), matched by name. The model is ~ {' + '.join(terms)} (Wald test, "
        "Benjamini-Hochberg adjustment, fold changes not shrunk).",
    )
    top = results.dropna(subset=["p_value"]).head(job.params["top"])
    named = bool((results["symbol"] != results.index).any())
    job.findings.add(
        "top_genes",
        f"Top {len(top)} genes by p-value",
        f"A positive log2 fold change means higher in {level} than in {baseline}.",
        [
            "Gene",
            *["Symbol"] * named,
            "log2 fold change",
            "Standard error",
            "Mean count",
            "p",
            "Adjusted p",
            "Significant",
        ],
        (
            [
                row.Index,
                *[row.symbol] * named,
                row.log2_fold_change,
                row.standard_error,
                row.base_mean,
                show_p(row.p_value),
                show_p(row.adjusted_p),
                row.direction or "no",
            ]
            for row in top.itertuples()
        ),
        most=len(top),
    )
    draw_volcano(job, results, f"{level} versus {baseline}")
    job.findings.add("volcano", "Volcano plot", figure=job.output("volcano_plot"))


def report_libraries(job: Job, counts: Any, size_factors: Any, conditions: Any) -> None:
    similarity = np.log1p(counts / size_factors).corr()
    closest = {name: similarity[name].drop(name).idxmax() for name in counts}
    job.findings.add(
        "libraries",
        "Samples",
        "Similarity is the correlation of log normalised counts.",
        ["Sample", "Condition", "Total count", "Size factor", "Most similar to", "Correlation"],
        (
            [
                name,
                conditions[name],
                int(counts[name].sum()),
                size_factors[name],
                other,
                similarity[name][other],
            ]
            for name, other in closest.items()
        ),
    )


def main(job: Job) -> None:
    counts, symbols = read_counts(job)
    design = read_design(job, list(counts.columns))
    factor = job.params["factor"]
    level, baseline = (
        require_level(job.params[name], factor, design[factor]) for name in ("level", "baseline")
    )
    check_design(design, factor, level, baseline)
    results, size_factors = fit(job, counts, design, level, baseline)
    change = results["log2_fold_change"]
    passes = (results["adjusted_p"] < job.params["fdr"]) & (
        change.abs() >= job.params["min_log2_fold_change"]
    )
    results["direction"] = np.where(passes, np.where(change > 0, "up", "down"), "")
    results.insert(0, "symbol", symbols)
    # By the statistic, as the smallest p-values all round to zero.
    strength = results["statistic"].abs().where(results["p_value"].notna())
    results = results.loc[strength.sort_values(ascending=False, kind="stable").index]
    header = ["gene_id", *results.columns]
    job.write("results", header, results.itertuples())
    job.write("significant", header, results[results["direction"] != ""].itertuples())
    job.write("normalised", ["gene_id", *counts.columns], (counts / size_factors).round(3).itertuples())
    report(job, results, design, level, baseline)
    report_libraries(job, counts, size_factors, design[factor])


if __name__ == "__main__":
    run(main)
