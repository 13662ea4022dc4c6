"""The usual counts of a call set, from its table of genotypes."""

import agentflow_runtime.into_log

from agentflow_runtime import queries
from agentflow_runtime.errors import DataError
from agentflow_runtime.findings import show
from agentflow_runtime.job import Job, run

COLUMNS = {
    "chrom": "text",
    "pos": "integer",
    "ref": "text",
    "alt": "text",
    "type": "text",
    "qual": "number",
    "sample": "text",
    "genotype": "text",
    "alt_copies": "integer",
    "depth": "integer",
}
TOTALS = """
    SELECT count(*), count(*) FILTER (type = 'SNP'), count(*) FILTER (type = 'INDEL'), min(qual),
           count(*) FILTER (type = 'SNP' AND upper(ref || alt) IN ('AG', 'GA', 'CT', 'TC'))
    FROM (SELECT DISTINCT chrom, pos, ref, alt, type, qual FROM genotypes)
"""
PER_SAMPLE = """
    SELECT sample,
           count(*) FILTER (type = 'SNP' AND alt_copies > 0),
           count(*) FILTER (type = 'INDEL' AND alt_copies > 0),
           count(*) FILTER (alt_copies > 0 AND contains(genotype, '0')),
           count(*) FILTER (alt_copies > 0 AND regexp_full_match(genotype, '1([/|]1)*')),
           count(*) FILTER (alt_copies IS NULL),
           avg(depth)
    FROM genotypes GROUP BY sample ORDER BY min(rowid)
"""


def main(job: Job) -> None:
    with job.path("genotypes").open(encoding="utf-8") as file:
        if file.readline().split() != list(COLUMNS):
            raise DataError("This step reads a table made by genotype_table, with all of its columns.")
    connection = queries.connect()
    queries.load_tsv(connection, "genotypes", job.path("genotypes"), COLUMNS)
    variants, snps, indels, lowest, transitions = connection.execute(TOTALS).fetchone()
    rows = connection.execute(PER_SAMPLE).fetchall()
    job.write(
        "variant_counts",
        ["sample", "snps", "indels", "heterozygous", "homozygous", "not_called", "mean_depth"],
        rows,
    )
    if not variants:
        job.findings.warnings.append("No variant passed. Check the depth of the reads, and the filters.")
    ratio = f" Ts/Tv is {show(transitions / (snps - transitions))}." if snps > transitions else ""
    quality = f" The lowest QUAL is {show(lowest)}." if lowest is not None else ""
    text = f"{variants} variants: {snps} SNPs and {indels} indels. Each alternative allele counts once.{ratio}{quality}"
    job.findings.add("variant_totals", "Variants", text)
    job.findings.add(
        "per_sample",
        "Variants carried by each sample",
        "A sample carries a variant if it has at least one copy of the alternative allele.",
        ["Sample", "SNPs", "Indels", "Heterozygous", "Homozygous", "Not called", "Mean depth at variants"],
        rows,
    )


if __name__ == "__main__":
    run(main)
