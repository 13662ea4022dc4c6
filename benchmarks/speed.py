"""Time the commands on this machine: python benchmarks/speed.py"""

import os
import tempfile
from pathlib import Path

from timing import HERE, calls, row, seconds, variant_project

PLAN = ("agentflow", "plan", "question.txt", "-o", "project", "--software", "host", "--planner", "local")


def plan_and_dry_run(name, folder, repeats):
    planning = seconds(*PLAN, cwd=folder, repeats=repeats)
    dry_run = seconds("snakemake", "--dry-run", "--quiet", cwd=folder / "project", repeats=repeats)
    row(name, planning, dry_run, planning / dry_run)


def main(scratch):
    import simulate
    from make_data import MAKERS, make_example

    row("Command", "Seconds")
    for command in ("--help", "tools", "doctor"):
        row(f"agentflow {command}", seconds("agentflow", command, repeats=7))

    row("Question", "plan, s", "Dry run, s", "Ratio")
    for name in MAKERS:
        plan_and_dry_run(name, make_example(name, scratch / name).parent, repeats=5)
    for samples in (500, 5000):
        folder = make_example("variants", scratch / str(samples)).parent
        (folder / "question.txt").write_text("Call variants from many/ against data/genome.fa.")
        for number in range(samples):
            simulate.write_reads(folder / f"many/person{number}", ["ACGT" * 25] * 20)
        plan_and_dry_run(f"variants, {samples} samples", folder, repeats=1)
    folder = make_example("count-matrix", scratch / "large").parent
    header, *lines = (folder / "data/counts.tsv").read_text().splitlines()
    simulate.write(
        folder / "data/counts.tsv",
        "\n".join([header, *(f"{n}{line}" for n in range(100, 200) for line in lines)]),
    )
    plan_and_dry_run("count-matrix, 60,000 genes", folder, repeats=3)

    row("Local run", "Seconds", "Ratio")
    project = variant_project(scratch / "cohort", samples=4, length=500_000, depth=15)
    (tuned := scratch / "tuned").mkdir()
    script = seconds(
        "bash", HERE / "handwritten/tuned.sh", project.parent / "data", os.cpu_count(), cwd=tuned
    )
    ours = seconds("agentflow", "run", project)
    assert calls(tuned / "filtered.vcf.gz") == calls(project / "results/filter/filtered.vcf.gz")
    row("Tuned shell script", script, 1.0)
    row("agentflow run", ours, ours / script)
    plain, wrapped = (
        seconds("snakemake", cwd=project, repeats=5),
        seconds("agentflow", "run", project, repeats=5),
    )
    row("snakemake, nothing to do", plain, 1.0)
    row("agentflow run, nothing to do", wrapped, wrapped / plain)


with tempfile.TemporaryDirectory() as name:
    main(Path(name))
