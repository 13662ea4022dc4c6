"""Faults of the machine and of the run itself, each beside its healthy twin. The cluster's are in test_cluster.py."""

import json
import random
import subprocess
import sys
import time

import psutil
import pytest

import agentflow
from agentflow.render import writer
from agentflow.runtime.causes import diagnose
from agentflow.runtime.processes import is_alive, kill, tree
from helpers import (
    DNA_PROGRAMS,
    cli,
    compile_plan,
    content,
    edit,
    files_of,
    need,
    planned,
    queries_project,
    query_project,
    set_limits,
    snakemake,
    stamps,
    tries_of,
    wait_until,
)

WAIT_FOR_GO = "while not os.path.exists('go'): time.sleep(0.05)"


@pytest.fixture
def folder(example):
    return example("two-groups").parent


def index_project(example):
    step = {"id": "index", "tool": "bwa_index", "inputs": {"reference": "genome"}}
    return compile_plan(
        example("variants").parent, {"inputs": {"genome": "data/genome.fa"}, "steps": [step]}
    ).project


def start(*arguments, **options):
    return psutil.Popen([sys.executable, "-m", *arguments], stderr=subprocess.DEVNULL, **options)


@pytest.mark.fault("stalled-job")
@pytest.mark.twin("stalled-job")
def test_a_stuck_job_is_ended_and_a_silent_busy_one_is_not(folder):
    code = {
        "stuck": "os.system('sleep 600')",
        "busy": "end = time.time() + 7\nwhile time.time() < end: pass",
        "writing": "for _ in range(14): Path('scratch').write_text('x'); time.sleep(0.5)",
    }
    project = queries_project(folder, code)
    set_limits(project, idle_minutes=0.05)
    snakemake(project, expect=1)
    assert tries_of(project) == {"stuck": 2, "busy": 1, "writing": 1} and stamps(project, "busy", "writing")
    message = cli("repair", project, expect=1).stderr
    assert "Step stuck failed. sleep used no CPU, did no I/O and printed nothing for 0.05 minutes." in message
    assert "It was run again" in message and "raise limits.idle_minutes" in message


@pytest.mark.fault("stalled-job")
def test_a_command_that_hangs_once_is_run_again(example, sabotage, tmp_path):
    need(*DNA_PROGRAMS)
    sabotage("bwa", {"index*": f'mkdir {tmp_path}/hung && sleep 600; real "$@"'})
    project = index_project(example)
    set_limits(project, idle_minutes=0.05)
    assert "Step index failed. sleep used no CPU" in content(agentflow.run(project).summary)


@pytest.mark.fault("out-of-memory")
def test_only_faults_that_can_pass_are_tried_again(folder):
    code = {
        "killed": "if tries == 1: os.kill(os.getpid(), 9)",
        "nfs": "if tries < 3: raise OSError(116, 'Stale file handle')",
        "data": "raise DataError('It is the data.')",
        "disk": "raise OSError(28, 'No space left on device')",
        "bug": "raise KeyError('/home/someone/secret')",
    }
    project = queries_project(folder, code)
    done = cli("run", project, expect=1)
    assert tries_of(project) == {"killed": 2, "nfs": 3, "data": 1, "disk": 1, "bug": 2}
    for expected in (
        "+mem_mb: 3000",
        "data stopped: It is the data",
        "quota is full",
        "exit status 1: KeyError",
    ):
        assert expected in done.stderr
    recorded = content(project / "repairs.json")
    assert sorted(item["step"] for item in json.loads(recorded)["repairs"]) == ["killed", "nfs"]
    assert "mem_mb=3000" in snakemake(project, "--dry-run", "--forcerun", "killed")


@pytest.mark.parametrize(
    ("printed", "said", "kind"),
    [
        ([], ["SLURM status is: 'OUT_OF_MEMORY'."], "memory"),
        ([], ["slurmstepd: error: Detected 1 oom_kill event in StepId=7.0"], "memory"),
        (
            ["Killed"],
            ["exit status 137", "slurmstepd: error: *** JOB 7 CANCELLED DUE TO TIME LIMIT ***"],
            "time",
        ),
        ([], ["SLURM status is: 'NODE_FAIL'."], "passing"),
        ([], ["SLURM sbatch failed. The error message was 'Socket timed out on send/recv'"], "passing"),
        (["gzip: Input/output error", "STOP: a.fq is cut short or damaged."], [], "passing"),
        (["| MemoryError", "SCRIPT FAILED: The script ended."], [], "script"),
        (["[morecore] insufficient memory"], ["exit status 134"], "memory"),
        (["mapped 137 reads"], ["exit status 1"], "error"),
    ],
)
def test_causes(printed, said, kind):
    signatures = [{"match": "morecore", "means": "No memory.", "kind": "memory", "set": {}}]
    assert diagnose(printed, said, signatures).kind == kind


@pytest.mark.fault("filesystem-latency")
@pytest.mark.twin("filesystem-latency")
def test_a_late_output_is_waited_for_and_an_absent_one_is_not(example):
    need(*DNA_PROGRAMS)
    project = index_project(example)
    rules, last = project / "workflow/rules/reference.smk", "require_filled {output.index:q}"
    edit(rules, last, f"{last}; mv {{output.index}} late; (sleep 8; mv late {{output.index}}) &")
    assert agentflow.run(project).repairs == []
    edit(rules, "sleep 8; mv late {output.index}", "rm -r late")
    edit(project / "workflow/profiles/default/config.yaml", "latency-wait: 60", "latency-wait: 1")
    message = cli("run", project, expect=1).stderr
    assert "index failed. It ended well, but its output did not appear" in message and "run again" in message


@pytest.mark.fault("broken-environment")
def test_a_program_that_cannot_start_is_found_before_any_job(example, sabotage):
    need(*DNA_PROGRAMS)
    sabotage(
        "samtools", {"*": "echo 'error while loading shared libraries: libcrypto.so.1.0.0' >&2; exit 127"}
    )
    project = planned(example("variants"))
    assert "samtools: error while loading shared libraries" in cli("run", project, expect=1).stderr
    assert not (project / "results").exists()


@pytest.mark.fault("stale-outputs")
def test_an_edited_script_reruns_its_step(example):
    need(*DNA_PROGRAMS)
    project = agentflow.run(index_project(example)).project
    before = stamps(project, "prepare_reference"), stamps(project, "index")
    edit(project / "workflow/scripts/indexes.sh", "sha256() {", "note Edited.\nsha256() {")
    snakemake(project)
    assert stamps(project, "prepare_reference") == before[0] and stamps(project, "index") != before[1]


@pytest.fixture
def waiting(folder):
    """Starts a run that has finished one step, and is held in another until the file `go` appears."""
    project = queries_project(folder, {"quick": "", "held": WAIT_FOR_GO})
    processes = []

    def begin(*command):
        process = start(*command, cwd=project)
        wait_until(lambda: "held" in tries_of(project) and "(Rule: quick)" in latest_log(project))
        processes.extend(tree(process))
        return process

    yield project, begin
    kill(processes)


def latest_log(project):
    return "".join(content(path) for path in sorted(project.glob(".snakemake/log/*"))[-1:])


@pytest.mark.twin("stale-lock")
@pytest.mark.parametrize(
    "command", [["agentflow", "run", ".", "-c2"], ["snakemake", "-c2"]], ids=lambda words: words[0]
)
def test_a_live_run_is_left_alone(waiting, command):
    project, begin = waiting
    first = begin(*command)
    before = files_of(project)
    for second in (["run", project], ["repair", project], ["compile", project / "plan.yaml", "--overwrite"]):
        assert "Wait until it ends" in cli(*second, expect=3).stderr
    snakemake(project, expect=1)
    assert files_of(project) == before
    (project / "go").touch()
    assert first.wait(60) == 0 and tries_of(project) == {"quick": 1, "held": 1}
    assert "Repairs" not in content(project / "results/summary.md")


@pytest.mark.fault("stale-lock")
def test_the_run_of_a_killed_agentflow_is_followed_and_no_job_is_redone(waiting):
    project, begin = waiting
    begin("agentflow", "run", ".", "-c2").kill()
    second = subprocess.Popen(
        [sys.executable, "-m", "agentflow", "run", project], stderr=subprocess.PIPE, text=True
    )
    assert any("Following the run" in line for line in second.stderr)
    (project / "go").touch()
    assert second.wait(60) == 0 and tries_of(project) == {"quick": 1, "held": 1}


@pytest.mark.fault("stale-lock")
def test_a_dead_runs_lock_and_jobs_are_cleared(waiting):
    project, begin = waiting
    process = begin("snakemake", "-c2")
    jobs = process.children(recursive=True)
    process.kill()
    second = start("agentflow", "run", project)
    wait_until(lambda: tries_of(project)["held"] == 2)
    assert not any(map(is_alive, jobs))
    (project / "go").touch()
    assert second.wait(60) == 0 and tries_of(project)["quick"] == 1
    assert "A run was killed" in content(project / "results/summary.md")


@pytest.mark.fault("stale-lock")
def test_a_run_killed_again_and_again_gives_the_results_of_an_undisturbed_one(example):
    need(*DNA_PROGRAMS)
    question = example("variants")
    arguments = ["run", question, "--software", "host", "-o"]
    began = time.monotonic()
    cli(*arguments, question.parent / "calm")
    seconds, rng = time.monotonic() - began, random.Random(1)
    for number in range(8):
        process = start("agentflow", *arguments, question.parent / "killed", stdout=subprocess.DEVNULL)
        time.sleep(rng.uniform(0.02, 0.06 * (number + 1)) * seconds)
        kill(tree(process) if number % 2 else [process])
    cli(*arguments, question.parent / "killed")
    calm, killed = (
        content(question.parent / name / "results/genotypes/genotypes.tsv") for name in ("calm", "killed")
    )
    assert killed == calm


def test_a_half_written_project_is_finished(folder, monkeypatch):
    project = query_project(folder)
    put = writer.put

    def die_at_the_plan(path, text):
        if path.name == "plan.yaml":
            raise KeyboardInterrupt
        put(path, text)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(writer, "put", die_at_the_plan)
        query_project(folder, set={"title": "New"})
    assert "New" in content(project / "config/config.yaml") and "New" not in content(project / "plan.yaml")
    assert "### New" in content(agentflow.run(project).summary) and "New" in content(project / "plan.yaml")
