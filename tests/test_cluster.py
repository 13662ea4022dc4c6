"""On a real SLURM, and in real Apptainer images."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

import agentflow
from helpers import (
    DNA_PROGRAMS,
    call,
    cli,
    content,
    edit,
    install,
    need,
    query_project,
    snakemake,
    wait_until,
)
from make_data import make_example
from simulate import write

# In one worker, so that each test is alone on the cluster.
pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("cluster")]
HOARD_ONCE = """
    if not Path("tried").exists():
        Path("tried").touch()
        hoard = b"x" * 2_000_000_000
        __import__("time").sleep(60)
"""
NOTE_SURROUNDINGS = """
    import os, sys
    job.findings.notes.append(f"{sys.prefix} {os.access(job.path('table_t').resolve().parent, os.W_OK)}")
"""


def add_to_script(project, code):
    edit(
        project / "workflow/scripts/sql.py",
        "def main(job: Job) -> None:",
        f"def main(job: Job) -> None:{code}",
    )


@pytest.fixture
def slurm():
    need("sbatch", *DNA_PROGRAMS)
    if "SLURM_TEST_DIR" not in os.environ:
        pytest.skip("needs the test cluster of .ci/start-slurm")


def jobs_of(project, fields="%T"):
    lines = call(
        "squeue", "--noheader", "--states=all", "--sort=i", f"--format=%Z|{fields}"
    ).stdout.splitlines()
    return [line.split("|")[1:] for line in lines if line.startswith(f"{project}|")]


def calls_of(project):
    return [
        line
        for line in content(project / "results/filter/filtered.vcf.gz").splitlines()
        if not line.startswith("##")
    ]


@pytest.fixture(scope="module")
def nobody(checkout):
    """A folder that belongs to an unprivileged user, and a function that runs a program as that user."""
    if os.geteuid() != 0 or not Path("/usr/bin/python3").exists():
        pytest.skip("needs root and the system's python3, to run as another user")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o755)
        programs = install(folder / "venv", checkout, python="/usr/bin/python3")
        (home := folder / "home").mkdir()
        shutil.chown(home, "nobody", "nogroup")

        def run(*command, **options):
            own = {
                "HOME": home,
                "AGENTFLOW_HOME": home / "agentflow",
                "USER": "nobody",
                "LOGNAME": "nobody",
                "PATH": f"{programs}:{os.environ['PATH']}",
            }
            environment = os.environ | {key: str(value) for key, value in own.items()}
            return call(
                *command,
                user="nobody",
                group="nogroup",
                extra_groups=[],
                env=environment,
                **{"cwd": home} | options,
            )

        yield folder, run


def test_an_unprivileged_user_gets_the_local_calls_from_read_only_inputs(slurm, nobody, tmp_path):
    folder, run = nobody
    question = make_example("variants", folder / "shared data")
    local = agentflow.run(question, output=tmp_path / "local", software="host").project
    run("agentflow", "plan", question, "--software", "host")
    project = folder / "home/generated/shared data"
    project = project.rename(project.with_name("trio"))
    run("snakemake", "--profile", "slurm", cwd=project)
    assert len(calls_of(project)) == 13 and calls_of(project) == calls_of(local)
    # The reference, one job for each person, and the calling.
    assert jobs_of(project, "%T|%u") == [["COMPLETED", "nobody"]] * 5


@pytest.fixture
def sleeping(slurm, example):
    """A run whose first cluster job is under way."""
    question = example("variants")
    project = agentflow.plan(question, output=question.parent / "out", software="host").project
    edit(
        project / "workflow/rules/reference.smk",
        "build_or_reuse",
        "mkdir {output.index}; touch started; sleep 600; x",
    )
    edit(project / "slurm/config.yaml", "retries: 2", "retries: 0")
    command = [sys.executable, "-m", "agentflow", "run", project, "--profile", "slurm"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            wait_until((project / "started").exists)
            yield project, process
        finally:
            process.terminate()


def test_ctrl_c_leaves_no_job_and_no_lock(sleeping):
    project, process = sleeping
    process.send_signal(signal.SIGINT)
    assert process.wait(90) == 130
    wait_until(lambda: jobs_of(project) == [["CANCELLED"]], 30)
    assert not list(project.glob(".snakemake/locks/*")) and not (project / "results/bwa_index/index").exists()


def test_a_job_cancelled_from_outside_ends_the_run(sleeping):
    project, process = sleeping
    call("scancel", jobs_of(project, "%i")[0][0])
    assert process.wait(150) == 1
    assert "bwa_index" in process.stderr.read()


def test_the_users_settings_reach_sbatch_and_a_retry_asks_for_more(slurm, example, tmp_path):
    folder = example("two-groups").parent
    project = query_project(folder)
    add_to_script(project, HOARD_ONCE)
    environment = os.environ | {"AGENTFLOW_HOME": str(tmp_path / "home")}

    write(tmp_path / "home/config/config.yaml", "slurm: {partition: absent}")
    assert (
        "no partition absent; it has main"
        in cli("run", project, "--profile", "slurm", env=environment, expect=3).stderr
    )
    (check,) = [
        item
        for item in json.loads(cli("doctor", "--json", env=environment).stdout)
        if item["name"] == "SLURM"
    ]
    assert not check["ok"] and 'partition: "main", max_threads: 8, max_mem_mb: 16000' in check["advice"]

    write(tmp_path / "home/config/config.yaml", "slurm: {partition: main, max_runtime: 20}")
    cli("run", project, "--profile", "slurm", env=environment)
    assert jobs_of(project, "%T|%P|%m|%l") == [
        ["FAILED", "main", "1500M", "15:00"],
        ["COMPLETED", "main", "3000M", "20:00"],
    ]


def test_a_rule_runs_in_an_image_built_from_its_lock(nobody):
    need("apptainer")
    if not Path(base := os.environ.get("AGENTFLOW_TEST_BASE_IMAGE", "absent")).is_dir():
        pytest.skip("needs AGENTFLOW_TEST_BASE_IMAGE, a root file system with micromamba")
    folder, run = nobody
    # A build from a folder needs the builder's own copy, and this machine's FUSE device is root's alone.
    run("cp", "-r", base, "base")
    settings = {
        "base": str(folder / "home/base"),
        "build_args": ["--mksquashfs-args", "-comp zstd -Xcompression-level 1"],
        "exec_args": ["--unsquash"],
    }
    run("mkdir", "-p", "agentflow/config")
    write(folder / "home/agentflow/config/config.yaml", json.dumps({"apptainer": settings}))
    data = make_example("two-groups", folder / "odd, place: here").parent
    # Its owner may write there, so only the container can make it read-only.
    shutil.chown(data / "data", "nobody")
    query_project(data)
    run("agentflow", "compile", data / "my.yaml", "-o", "boxed", "--software", "apptainer")
    project = folder / "home/boxed"
    add_to_script(project, NOTE_SURROUNDINGS)
    assert "agentflow containerize" in run("snakemake", cwd=project, expect=1).stderr

    (image,) = json.loads(run("agentflow", "containerize", project, "--json").stdout)["images"]
    assert Path(image).is_file() and "tables.linux-" in content(project / "workflow/containers/tables.def")
    run("agentflow", "run", project)
    assert content(project / "results/q/result.tsv").count("\n") == 61
    assert "- /opt/env False" in content(project / "results/summary.md")


def test_a_sites_own_profile_can_be_used(slurm, example):
    folder = example("two-groups").parent
    project = query_project(folder)
    polling = "slurm-status-command: squeue\nslurm-init-seconds-before-status-checks: 5\n"
    write(folder / "site/config.yaml", f"executor: slurm\njobs: 2\n{polling}set-resources: ['q:runtime=7']\n")
    cli("run", "out", "--profile", "site", cwd=folder)
    assert jobs_of(project, "%T|%l") == [["COMPLETED", "7:00"]]
    assert "Nothing to be done" in snakemake(project, "--dry-run")
