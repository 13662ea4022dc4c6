"""A variant project on SLURM, against a hand-written workflow: python benchmarks/cluster.py

Run it on an otherwise idle cluster, such as that of .ci/start-slurm, with accounting:
the plugin's default settings never end without it.
"""

import subprocess
import tempfile
from pathlib import Path

from timing import HERE, calls, row, seconds, variant_project

SAME_POLLING = ["--slurm-status-command", "squeue", "--slurm-init-seconds-before-status-checks", 10]


def jobs_from(folder):
    listed = subprocess.check_output(["sacct", "-nXP", "--format=WorkDir"], text=True, timeout=60)
    return listed.splitlines().count(str(folder))


def main(scratch):
    project = variant_project(scratch, samples=4, length=100_000, depth=15)
    ours = seconds("snakemake", "--profile", "slurm", cwd=project)
    row("Workflow", "Jobs submitted", "Seconds", "Ratio")
    row("agentflow", jobs_from(project), ours, 1.0)
    for name, options in {"same polling": SAME_POLLING, "default settings": []}.items():
        (folder := scratch / name.replace(" ", "-")).mkdir()
        command = [
            "snakemake",
            "--snakefile",
            HERE / "handwritten/Snakefile",
            "--executor",
            "slurm",
            "--jobs",
            100,
        ]
        theirs = seconds(*command, *options, "--config", f"data={scratch / 'data'}", cwd=folder)
        assert calls(folder / "calls/filtered.vcf.gz") == calls(project / "results/filter/filtered.vcf.gz")
        row(f"Hand-written, {name}", jobs_from(folder), theirs, theirs / ours)


with tempfile.TemporaryDirectory() as name:
    main(Path(name))
