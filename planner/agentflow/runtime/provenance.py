"""results/provenance.json: what went in, which software ran, and who wrote the plan."""

import json
from typing import Any

from .findings import Findings
from .job import Job

Versions = dict[str, dict[str, list[str]]]


def write_provenance(job: Job, outline: dict[str, Any], reports: dict[str, list[Findings]]) -> Versions:
    """Returns the versions by step and name. A step has several if its jobs ran at different times."""
    versions: Versions = {}
    for step, findings in reports.items():
        pairs = {(name, version) for report in findings for name, version in report.versions.items()}
        versions[step] = {}
        for name, version in sorted(pairs):
            versions[step].setdefault(name, []).append(version)
    checksums = (
        line.rsplit("\t", 2) for line in job.path("checksums").read_text(encoding="utf-8").splitlines()[1:]
    )
    record = {
        "inputs": [{"path": path, "bytes": int(size), "sha256": digest} for path, size, digest in checksums],
        "versions": versions,
        "snakemake": job.extra("snakemake"),
        "agentflow": outline["agentflow"],
        "planner": outline["plan"].get("planner", "a written plan"),
        "settings": job.params,
        "plan": outline["plan"],
    }
    job.output("provenance").write_text(
        json.dumps(record, indent=1, ensure_ascii=False) + "\n", encoding="utf-8"
    )
    return versions
