import csv
import gzip
import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
import yaml

import agentflow

ROOT = Path(__file__).resolve().parent.parent
DNA_PROGRAMS = ("bwa", "fastp", "samtools", "bcftools")
RNA_PROGRAMS = ("hisat2", "fastp", "samtools", "featureCounts")


def need(*programs):
    if missing := [program for program in programs if not shutil.which(program)]:
        pytest.skip(f"needs {', '.join(missing)}")


def call(*command, expect=0, timeout=900, **options):
    done = subprocess.run(
        list(map(str, command)),
        capture_output=True,
        text=True,
        timeout=timeout,
        stdin=subprocess.DEVNULL,
        **options,
    )
    assert done.returncode == expect, (done.stdout + done.stderr)[-6000:]
    return done


def cli(*arguments, **options):
    done = call(sys.executable, "-m", "agentflow", *arguments, **options)
    assert "--debug" in arguments or "Traceback" not in done.stderr
    return done


def snakemake(project, *arguments, **options):
    done = call(sys.executable, "-m", "snakemake", *arguments, cwd=project, **options)
    return done.stdout + done.stderr


def git(folder, *arguments):
    call("git", "-c", "user.name=test", "-c", "user.email=test@example.org", *arguments, cwd=folder)


def install(folder, *packages, python=sys.executable):
    """A new virtual environment; returns its folder of programs."""
    call(sys.executable, "-m", "uv", "venv", "--python", python, folder)
    call(
        sys.executable,
        "-m",
        "uv",
        "pip",
        "install",
        "--compile-bytecode",
        "--python",
        folder / "bin/python",
        *packages,
    )
    return folder / "bin"


def assert_well_formed(project):
    snakemake(project, "--lint")
    # snakefmt looks for shfmt on PATH, and it is installed beside Python.
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    call(
        sys.executable,
        "-m",
        "snakefmt",
        "--check",
        "--compact-diff",
        "workflow",
        cwd=project,
        env=environment,
    )


def compile_plan(folder, plan, **options):
    (folder / "my.yaml").write_text(yaml.safe_dump(plan, sort_keys=False))
    return agentflow.compile(folder / "my.yaml", **{"output": folder / "out", "software": "host"} | options)


def query_project(folder, **options):
    """The smallest project there is, on the two-groups example."""
    step = {"id": "q", "tool": "sql", "inputs": {"t": "t"}, "params": {"title": "T", "query": "FROM t"}}
    return compile_plan(folder, {"inputs": {"t": "data/pressure.csv"}, "steps": [step]}, **options).project


def plan_question(folder, question, **options):
    (folder / "question.txt").write_text(question)
    return agentflow.plan(folder / "question.txt", **{"output": folder / "out", "software": "host"} | options)


def settings_of(planned):
    return {name: value for rule in planned.workflow.rules for name, value in rule.settings.items()}


def content(path):
    data = path.read_bytes()
    return (gzip.decompress(data) if data[:2] == b"\x1f\x8b" else data).decode(errors="replace")


def rows_of(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def files_of(folder, skip=(".agentflow", ".snakemake", "results", "logs", "__pycache__")):
    paths = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return {
        str(p.relative_to(folder)): p.read_bytes()
        for p in paths
        if not set(p.relative_to(folder).parts) & set(skip)
    }


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.1)


def stops(project):
    """The message of a run that must end with exit code 3, and without a summary."""
    with pytest.raises(agentflow.Refused) as refused:
        agentflow.run(project)
    assert not (project / "results/summary.md").exists()
    return str(refused.value)


def planned(question, **options):
    return agentflow.plan(question, output=question.parent / "out", software="host", **options).project


def set_limits(project, **limits):
    for name, value in limits.items():
        config = project / "config/config.yaml"
        config.write_text(re.sub(rf"{name}: \S+", f"{name}: {value}", config.read_text()))


def queries_project(folder, code):
    """On the two-groups example: independent steps, each of which first runs its piece of Python.

    There, `tries` counts how often the step has been started.
    """
    steps = [
        {"id": name, "tool": "sql", "inputs": {"t": "t"}, "params": {"title": name, "query": "FROM t"}}
        for name in code
    ]
    project = compile_plan(folder, {"inputs": {"t": "data/pressure.csv"}, "steps": steps}).project
    start = "def main(job: Job) -> None:"
    added = f"""
    import os, time
    with open(job.params["title"] + ".tries", "a") as file:
        file.write("x")
        tries = file.tell()
    exec({code!r}[job.params["title"]], globals() | locals())"""
    edit(project / "workflow/scripts/sql.py", start, start + added)
    return project


def tries_of(project):
    return {path.stem: path.stat().st_size for path in project.glob("*.tries")}


def stamps(project, *steps):
    """The file times of these steps' results."""
    found = {path: path.lstat().st_mtime_ns for step in steps for path in project.glob(f"results/{step}/*")}
    assert {path.parent.name for path in found} == set(steps)
    return found
