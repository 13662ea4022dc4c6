"""On a real SLURM, and in real Apptainer images."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil
import pytest

import agentflow
from agentflow.execution.conda import ensure_conda
from helpers import (
    DNA_PROGRAMS,
    call,
    cli,
    content,
    edit,
    files_of,
    install,
    need,
    queries_project,
    query_project,
    set_limits,
    snakemake,
    stamps,
    wait_until,
)
from make_data import make_example
from simulate import write

# In one worker, so that each test is alone on the cluster.
pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("cluster")]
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


@pytest.mark.fault("read-only-reference")
@pytest.mark.twin("slurm-account", "offline-nodes")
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
    assert "Step bwa_index failed. It was cancelled from outside." in process.stderr.read()
    assert len(jobs_of(project)) == 1


@pytest.mark.fault("slurm-account")
def test_the_users_settings_reach_sbatch(slurm, example, tmp_path):
    folder = example("two-groups").parent
    project = query_project(folder)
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

    write(tmp_path / "home/config/config.yaml", "slurm: {partition: main, max_runtime: 10}")
    refusal = "echo 'sbatch: error: Invalid account or account/partition combination specified' >&2; exit 1"
    write(tmp_path / "bin/sbatch", f"#!/bin/sh\n{refusal}\n")
    (tmp_path / "bin/sbatch").chmod(0o755)
    before, path = files_of(project), {"PATH": f"{tmp_path / 'bin'}:{os.environ['PATH']}"}
    message = cli("run", project, "--profile", "slurm", env=environment | path, expect=3).stderr
    assert "Invalid account" in message and "Set slurm.account" in message and files_of(project) == before

    cli("run", project, "--profile", "slurm", env=environment)
    assert jobs_of(project, "%T|%P|%m|%l") == [["COMPLETED", "main", "1500M", "10:00"]]


@pytest.mark.fault("out-of-memory", "time-limit", "stalled-job")
@pytest.mark.twin("out-of-memory", "time-limit")
def test_plain_snakemake_asks_for_more_of_what_ran_out_up_to_the_limit(slurm, example, tmp_path):
    def hoard(megabytes):
        return (
            f"x = b'x' * {megabytes} * 10**6; [sum(range(10**6)) + (time.sleep(0.1) or 0) for _ in range(30)]"
        )

    code = {
        "hungry": hoard(700),
        "greedy": hoard(1700),
        "slow": "while tries == 1: print(flush=True); time.sleep(1)",
        "stuck": "if tries == 1: time.sleep(900)",
        "healthy": hoard(100),
    }
    project = queries_project(example("two-groups").parent, code)
    edit(project / "workflow/rules/tables.smk", "memory(1500", "memory(600")
    edit(project / "workflow/rules/tables.smk", "minutes(15", "minutes(1")
    set_limits(project, idle_minutes=0.2)
    write(tmp_path / "home/config/config.yaml", "slurm: {max_mem_mb: 1400}")
    environment = os.environ | {"AGENTFLOW_HOME": str(tmp_path / "home")}
    snakemake(project, "--profile", "slurm", env=environment, expect=1)
    submitted = {name: [] for name in code}
    for comment, *job in jobs_of(project, "%k|%T|%m|%l"):
        submitted[comment.removeprefix("rule_")].append(" ".join(job))
    assert submitted == {
        "hungry": ["FAILED 600M 1:00", "COMPLETED 1200M 1:00"],
        "greedy": ["FAILED 600M 1:00", "FAILED 1200M 1:00", "FAILED 1400M 1:00"],
        "slow": ["TIMEOUT 600M 1:00", "COMPLETED 600M 2:00"],
        "stuck": ["FAILED 600M 1:00", "COMPLETED 600M 1:00"],
        "healthy": ["COMPLETED 600M 1:00"],
    }
    message = cli("repair", project, env=environment, expect=3).stderr
    assert "greedy failed. It ran out of memory. It had 1400 MB, and can get no more" in message

    finished = stamps(project, "hungry", "slow", "stuck", "healthy")
    write(tmp_path / "home/config/config.yaml", "")
    cli("run", project, "--profile", "slurm", env=environment)
    assert stamps(project, "hungry", "slow", "stuck", "healthy") == finished
    summary = content(project / "results/summary.md")
    assert (
        "2 minutes in place of 1" in summary and "used no CPU" in summary and "healthy failed" not in summary
    )


@pytest.mark.fault("stale-lock")
def test_the_jobs_of_a_killed_run_are_cancelled_before_its_lock_is_removed(sleeping):
    project, process = sleeping
    for member in [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]:
        member.kill()
    process.wait()
    assert "Its lock was removed" in cli("repair", project).stdout
    assert jobs_of(project) == [["CANCELLED"]] and not list(project.glob(".snakemake/locks/*"))


@pytest.mark.fault("offline-nodes")
def test_environments_are_built_before_any_job_is_submitted(slurm, example, tmp_path):
    project = query_project(example("two-groups").parent, software="conda")
    # On a node, this conda can only tell where it is installed.
    offline = 'if [ -n "$SLURM_JOB_ID" ]; then case $1 in info | --version | config) ;; *) exit 1 ;; esac; fi'
    write(tmp_path / "bin/conda", f'#!/bin/sh\n{offline}\nexec {ensure_conda()} "$@"\n')
    (tmp_path / "bin/conda").chmod(0o755)
    path = f"{tmp_path / 'bin'}:{os.environ['PATH']}"
    snakemake(
        project, "--profile", "slurm", "--conda-prefix", tmp_path / "envs", env=os.environ | {"PATH": path}
    )
    assert jobs_of(project) == [["COMPLETED"]]


@pytest.mark.fault("unbound-path")
@pytest.mark.twin("unbound-path")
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
