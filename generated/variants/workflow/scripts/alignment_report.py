"""Read quality from fastp's reports, and mapping rates from samtools flagstat."""

import agentflow_runtime.into_log

import json
import re

from agentflow_runtime.errors import some
from agentflow_runtime.job import Job, run

LOW_MAPPING_PERCENT = 70
LOW_KEPT_SHARE = 0.7


def report_quality(job: Job) -> None:
    rows, thinned = [], []
    for name, path in job.gathered("trimming").items():
        # Only the summary is parsed: fastp does not escape the paths that it quotes further down.
        text = path.read_text(encoding="utf-8", errors="replace")
        summary, _ = json.JSONDecoder().raw_decode(text, text.index("{", text.index('"summary"')))
        before, after = summary["before_filtering"], summary["after_filtering"]
        rows.append(
            [
                name,
                before["total_reads"],
                after["total_reads"],
                100.0 * before["q30_rate"],
                100.0 * after["q30_rate"],
            ]
        )
        if after["total_reads"] < LOW_KEPT_SHARE * before["total_reads"]:
            thinned.append(name)
    header = ["Library", "Reads", "Reads after trimming", "% bases Q30", "% bases Q30 after"]
    job.findings.add("read_quality", "Read quality", "Each mate counts as one read.", header, rows)
    if thinned:
        job.findings.warnings.append(
            f"Trimming removed over {1 - LOW_KEPT_SHARE:.0%} of the reads of {some(thinned)}."
        )


def report_mapping(job: Job) -> None:
    rates = {}
    for name, path in job.gathered("flagstat").items():
        lines = re.findall(
            r"^(\d+) \+ \d+ (primary[a-z ]*?)(?: \(|$)", path.read_text(encoding="utf-8"), re.MULTILINE
        )
        counts = {label: int(count) for count, label in lines}
        reads = counts["primary"]
        rates[name] = (
            reads,
            100 * counts["primary mapped"] / reads,
            100 * counts["primary duplicates"] / reads,
        )
    rows = [[name, *values] for name, values in rates.items()]
    job.write("mapping_table", ["sample", "reads", "mapped_percent", "duplicate_percent"], rows)
    width = 4 if any(duplicates for _, _, duplicates in rates.values()) else 3
    header = ["Sample", "Reads", "% mapped", "% duplicates"]
    job.findings.add("mapping", "Alignment", "", header[:width], (row[:width] for row in rows))
    if low := [name for name, (_, mapped, _) in rates.items() if mapped < LOW_MAPPING_PERCENT]:
        job.findings.warnings.append(f"Under {LOW_MAPPING_PERCENT}% of the reads align in {some(low)}.")


def main(job: Job) -> None:
    report_quality(job)
    report_mapping(job)


if __name__ == "__main__":
    run(main)
