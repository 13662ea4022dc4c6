"""One count table from the counts of each sample."""

import agentflow_runtime.into_log

from agentflow_runtime.errors import DataError, some
from agentflow_runtime.job import Job, run

LOW_ASSIGNED_PERCENT = 30


def report_assignment(job: Job) -> None:
    rows, low = [], []
    samples_by_strand: dict[str, list[str]] = {}
    for sample, path in job.gathered("assignment").items():
        for line in path.read_text(encoding="utf-8").splitlines():
            used, seen, forward, reverse, counted, assigned, total = line.split("\t")
            samples_by_strand.setdefault(used, []).append(sample)
            share = 100 * int(assigned) / int(total)
            strand = used if used == seen else f"{used} (as stated)"
            rows.append(
                [
                    sample,
                    strand,
                    100 * int(forward) / (int(forward) + int(reverse)),
                    counted,
                    int(assigned),
                    share,
                ]
            )
            if share < LOW_ASSIGNED_PERCENT:
                low.append(sample)
    described = "; ".join(f"{strand}: {some(samples)}" for strand, samples in samples_by_strand.items())
    if len(samples_by_strand) > 1 and not job.params["mixed_strandedness"]:
        raise DataError(
            f"The libraries differ in strandedness ({described}), so they come from different kits or are "
            "mislabelled. If that is expected, set mixed_strandedness to true and correct for the kit."
        )
    if low:
        job.findings.warnings.append(
            f"Under {LOW_ASSIGNED_PERCENT}% of the reads lie in genes in {some(low)}."
        )
    verdict = (
        described if len(samples_by_strand) > 1 else f"All libraries are {next(iter(samples_by_strand))}"
    )
    job.findings.add(
        "strandedness",
        "Strandedness and reads in genes",
        f"{verdict}, going by the share of reads whose first mate lies on its gene's strand.",
        ["Sample", "Strandedness", "% on the gene's strand", "Counted", "Assigned to genes", "% assigned"],
        rows,
    )


def main(job: Job) -> None:
    report_assignment(job)
    genes = job.table("genes")
    symbols = dict(zip(genes.text("gene_id"), genes.text("symbol"), strict=True))
    counts: dict[str, dict[str, int]] = {}
    for sample, path in job.gathered("sample_counts").items():
        counts[sample] = dict.fromkeys(symbols, 0)
        # A sample's file has each gene once for every lane.
        for line in path.read_text(encoding="utf-8").splitlines():
            gene, count = line.split("\t")
            counts[sample][gene] += int(count)
    rows = ([gene, symbol, *(column[gene] for column in counts.values())] for gene, symbol in symbols.items())
    job.write("counts", ["gene_id", "symbol", *counts], rows)
    totals = {gene: sum(column[gene] for column in counts.values()) for gene in symbols}
    top = sorted(totals, key=lambda gene: -totals[gene])[:10]
    job.findings.add(
        "most_counted",
        "Count table",
        f"{len(symbols)} genes in {len(counts)} samples; {sum(map(bool, totals.values()))} genes have reads. "
        "Reads that align to several places or overlap two genes are not counted. The highest totals:",
        ["Gene", "Symbol", "Total count"],
        ([gene, symbols[gene], totals[gene]] for gene in top),
    )


if __name__ == "__main__":
    run(main)
