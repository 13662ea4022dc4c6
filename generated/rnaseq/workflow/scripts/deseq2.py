"""Differential expression with PyDESeq2."""

import agentflow_runtime.into_log

from typing import Any

import numpy as np
import pandas as pd
from pydeseq2.dds import DeseqDataSet
from pydeseq2.ds import DeseqStats

from agentflow_runtime import figures
from agentflow_runtime.count_design import Design, read_design
from agentflow_runtime.counts import require_counts
from agentflow_runtime.errors import BadOutput, DataError
from agentflow_runtime.findings import percent, show, show_p
from agentflow_runtime.job import Job, run
from agentflow_runtime.names import is_subject_column
from agentflow_runtime.suspects import doubts_about
from agentflow_runtime.terms import rival_terms

CHECKED_GENES = 20
RENAMED = {
    "baseMean": "base_mean",
    "log2FoldChange": "log2_fold_change",
    "lfcSE": "standard_error",
    "stat": "statistic",
    "pvalue": "p_value",
    "padj": "adjusted_p",
}


def read_counts(job: Job) -> tuple[Any, Any]:
    matrix = require_counts(job.table("counts"), job.params["estimated"])
    job.findings.notes += matrix.notes
    counts = pd.DataFrame(matrix.values, index=matrix.features).round().astype("int64")
    return counts, pd.Series(matrix.symbols or matrix.features, index=counts.index)


def warn_of_shared_subjects(job: Job, design: Design) -> None:
    for column, subjects in design.unused.items():
        if is_subject_column(column) and 1 < len(set(subjects)) < len(subjects):
            job.findings.warnings.append(
                f"Several samples share a value of {column}, which the model does not include. If they come from "
                f"the same subjects, add {column} to the covariates."
            )


def check_samples(job: Job, normalised: Any, design: Design) -> None:
    if not (doubts := " ".join(doubts_about(normalised.to_numpy(), design))):
        return
    if not job.params["accept_samples"]:
        raise DataError(
            f"{doubts} No sample was relabelled or dropped. Check your records, and correct the sheet or the "
            "counts; if all is as it should be, set accept_samples to true."
        )
    job.findings.warnings.append(f"{doubts} All samples were used as labelled, as accept_samples is set.")


def check_results(results: Any, normalised: Any, design: Design) -> None:
    """The strongest changes must point the same way as the group means, adjusted for the covariates."""
    if results["p_value"].isna().all() or results["log2_fold_change"].isna().all():
        raise BadOutput("PyDESeq2 gave no estimate or no p-value for any gene.")
    changes = results["log2_fold_change"][results["direction"] != ""].head(CHECKED_GENES)
    others = rival_terms(design.covariates.values(), design.conditions, design.level, design.baseline)
    weights = np.linalg.pinv(np.column_stack([others, np.array(design.conditions) == design.level]))[-1]
    counts = normalised.loc[changes.index]
    # One extreme sample can turn the mean on one scale, but hardly on both.
    opposed = (changes * (counts @ weights) < 0) & (changes * (np.log1p(counts) @ weights) < 0)
    if opposed.sum() > len(changes) / 2:
        raise BadOutput(
            f"The fold changes look reversed: {opposed.sum()} of the top {len(changes)} genes disagree with the "
            f"mean counts of {design.level!r} and {design.baseline!r}."
        )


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
    design = read_design(job.table("samples"), list(counts.columns), job.params)
    job.findings.notes += design.notes
    warn_of_shared_subjects(job, design)
    factor, level, baseline = job.params["factor"], design.level, design.baseline
    terms = pd.DataFrame(design.covariates | {factor: design.conditions}, index=design.samples)
    results, size_factors = fit(job, counts, terms, level, baseline)
    normalised = counts / size_factors
    if not np.isfinite(normalised.to_numpy()).all():
        raise BadOutput("PyDESeq2 gave no usable size factors.")
    check_samples(job, normalised, design)
    change = results["log2_fold_change"]
    passes = (results["adjusted_p"] < job.params["fdr"]) & (
        change.abs() >= job.params["min_log2_fold_change"]
    )
    results["direction"] = np.where(passes, np.where(change > 0, "up", "down"), "")
    results.insert(0, "symbol", symbols)
    # By the statistic, as the smallest p-values all round to zero.
    strength = results["statistic"].abs().where(results["p_value"].notna())
    results = results.loc[strength.sort_values(ascending=False, kind="stable").index]
    check_results(results, normalised, design)
    header = ["gene_id", *results.columns]
    job.write("results", header, results.itertuples())
    job.write("significant", header, results[results["direction"] != ""].itertuples())
    job.write("normalised", ["gene_id", *counts.columns], normalised.round(3).itertuples())
    report(job, results, terms, level, baseline)
    report_libraries(job, counts, size_factors, terms[factor])


if __name__ == "__main__":
    run(main)
