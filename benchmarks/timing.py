"""What the benchmarks share."""

import compileall
import gzip
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "examples"))
os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
# As in an installed package, even where PYTHONDONTWRITEBYTECODE is set.
compileall.compile_dir(HERE.parent / "planner", quiet=1)


def seconds(*command, cwd=None, repeats=1):
    """The median wall-clock time of a command."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True, timeout=3600)
        times.append(time.perf_counter() - start)
        if done.returncode:
            sys.exit(f"{command} failed:\n{done.stderr[-3000:]}")
    return statistics.median(times)


def variant_project(folder, samples, length, depth):
    """A simulated cohort in folder/data, and its project in folder/project. No index is kept from earlier runs."""
    import simulate

    os.environ["AGENTFLOW_HOME"] = str(folder / "home")
    simulate.cohort(folder / "data", samples, contigs=4, length=length, depth=depth)
    (folder / "question.txt").write_text("Call variants from data/reads against data/genome.fa.")
    seconds(
        "agentflow",
        "plan",
        "question.txt",
        "-o",
        "project",
        "--software",
        "host",
        "--planner",
        "local",
        cwd=folder,
    )
    return folder / "project"


def calls(vcf):
    with gzip.open(vcf, "rt") as lines:
        rows = (line.split("\t") for line in lines if not line.startswith("#"))
        return [(*row[:5], *(sample.partition(":")[0] for sample in row[9:])) for row in rows]


def row(*cells):
    print(
        "| " + " | ".join(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells) + " |",
        flush=True,
    )
