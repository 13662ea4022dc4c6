"""What the tests of sequencing faults share."""

import re

from helpers import content, rows_of


def step(name, tool, params=None, **inputs):
    return {"id": name, "tool": tool, "inputs": inputs, "params": params or {}}


def records_of(fastq):
    lines = content(fastq).splitlines(keepends=True)
    return ["".join(lines[start : start + 4]) for start in range(0, len(lines), 4)]


def snps_by_sample(project):
    rows = rows_of(project / "results/variant_stats/variants_per_sample.tsv")
    return {row["sample"]: int(row["snps"]) for row in rows}


def warnings_of(project):
    return content(project / "results/summary.md").partition("## Warnings")[2].partition("## Answer")[0]


def assert_verdicts(project, expected):
    """Exactly these jobs, named by their logs, ended with a verdict, and each matches its pattern."""
    logs = project / "logs"
    found = {
        str(log.relative_to(logs).with_suffix("")): verdict[0]
        for log in logs.rglob("*.log")
        if (verdict := re.search("^(STOP|MISFIT|BAD OUTPUT): .*", content(log), re.MULTILINE))
    }
    assert found.keys() == expected.keys(), found
    for job, pattern in expected.items():
        assert re.match(pattern, found[job]), found[job]
