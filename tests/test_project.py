"""A project over its life: planned, run, edited, planned again and moved."""

import json
import os
import pty
import shutil
import signal
import subprocess
import sys

import psutil
import pytest

import agentflow
from helpers import (
    DNA_PROGRAMS,
    ROOT,
    cli,
    compile_plan,
    content,
    edit,
    files_of,
    need,
    snakemake,
    wait_until,
)
from make_data import MAKERS, make_example
from simulate import write

COUNT = {"title": "Rows", "query": "SELECT count(*) AS n FROM t WHERE arm = $arm", "values": {"arm": "drug"}}
PLAN = {
    "inputs": {"t": "data/pressure.csv"},
    "steps": [{"id": "n", "tool": "sql", "inputs": {"t": "t"}, "params": COUNT}],
    "answers": [
        {"request": "How many?", "by": ["n.rows"]},
        {"request": "a poem", "why_not": "no tool writes one."},
    ],
}


@pytest.fixture
def folder(example):
    return example("two-groups").parent


def summary(project):
    return content(project / "results/summary.md")


@pytest.mark.parametrize("name", MAKERS)
def test_the_committed_projects_are_what_the_examples_give(tmp_path, name):
    (tmp_path / ".git").mkdir()
    planned = agentflow.plan(
        make_example(name, tmp_path / "examples" / name), output=tmp_path / "generated" / name
    )
    committed = {
        path: data
        for path, data in files_of(ROOT / "generated" / name).items()
        if path.endswith(".yaml") or "/envs/" not in path
    }
    assert files_of(planned.project) == committed, "run `make generated`"


@pytest.mark.twin("stale-outputs")
def test_a_question_runs_once_and_then_rests(folder):
    first = cli("run", "question.txt", "--software", "host", cwd=folder)
    assert "generated/two-groups/results/summary.md" in first.stdout and "[3/3] summary" in first.stderr
    project = folder / "generated/two-groups"
    stamps = {
        path: path.stat().st_mtime_ns
        for path in [*project.glob("results/**/*"), *project.glob("workflow/**/*.py")]
    }
    cli("plan", "question.txt", cwd=folder)
    assert json.loads(cli("run", "question.txt", "--json", cwd=folder).stdout)["jobs"] == 0
    assert "Nothing to be done" in snakemake(project)
    assert {path: path.stat().st_mtime_ns for path in stamps} == stamps

    assert (
        "+    alpha: 0.01" in cli("plan", "question.txt", "--set", "alpha=0.01", cwd=folder, expect=3).stderr
    )
    assert "alpha: 0.05" in (project / "config/config.yaml").read_text()
    cli("plan", "question.txt", "--set", "alpha=0.01", "--yes", cwd=folder)
    assert "alpha: 0.01" in (project / "config/config.yaml").read_text()


def test_planning_twice_gives_the_same_bytes(example):
    question = example("variants")
    for seed in "12":
        cli("plan", question, "-o", question.parent / seed, env=os.environ | {"PYTHONHASHSEED": seed})
    assert files_of(question.parent / "1", skip=()) == files_of(question.parent / "2", skip=())


def test_hand_edits_are_kept_or_asked_about(folder):
    def plan(**options):
        return agentflow.plan(folder / "question.txt", output=folder / "out", **options)

    config = plan().project / "config/config.yaml"
    edit(config, "alpha: 0.05", "alpha: 0.2")
    assert "Kept your edits" in plan().notes[0]
    with pytest.raises(agentflow.ConsentNeeded, match=r"-    alpha: 0\.2"):
        plan(set={"method": "rank_test"}, yes=True)
    assert "alpha: 0.2" in config.read_text()
    plan(set={"method": "rank_test"}, overwrite=True)
    assert "rank_test\n" in config.read_text()
    assert "alpha: 0.2" in next(folder.glob("out/.agentflow/replaced/*/config/config.yaml")).read_text()


def test_a_folder_of_other_files_is_not_overwritten(folder):
    write(folder / "out/README.md", "mine\n")
    with pytest.raises(agentflow.ConsentNeeded, match="mine"):
        agentflow.plan(folder / "question.txt", output=folder / "out")
    assert list(files_of(folder / "out")) == ["README.md"]


def test_an_edited_plan_must_be_compiled(folder):
    project = compile_plan(folder, PLAN).project
    edit(project / "plan.yaml", "arm: drug", "arm: placebo  # mine")
    with pytest.raises(agentflow.Refused, match="agentflow compile"):
        agentflow.run(project)
    agentflow.compile(project / "plan.yaml")
    assert "arm: placebo" in (project / "config/config.yaml").read_text()
    assert "# mine" in (project / "plan.yaml").read_text()


@pytest.mark.fault("stale-outputs")
def test_the_summary_follows_the_config_the_data_and_a_move(folder, tmp_path):
    project = compile_plan(folder, PLAN).project
    agentflow.run(project)
    assert "| 30 |" in summary(project) and "## Not covered\n\n- “a poem”: no tool writes one." in summary(
        project
    )

    project = shutil.move(project, tmp_path / "o'neil lab")
    data = folder / "data/pressure.csv"
    edit(data, "P001,drug", "P001,none")
    os.utime(data, (1e9, 1e9))
    edit(project / "config/config.yaml", "title: Rows", "title: Count")
    agentflow.run(project)
    assert "| 29 |" in summary(project) and "n.title ran as Count, not as the planned Rows" in summary(
        project
    )

    edit(project / "config/config.yaml", "FROM t", "FROM read_text('plan.yaml')")
    with pytest.raises(agentflow.Refused, match="Permission"):
        agentflow.run(project)
    assert (
        not (project / "results/summary.md").exists() and (project / "results/summary.outdated.md").exists()
    )


def test_wrong_settings_and_missing_inputs_stop_before_any_job(folder):
    project = compile_plan(folder, PLAN).project
    edit(project / "config/config.yaml", "show: 20", "show: -1")
    assert "steps.n.show" in cli("run", project, expect=3).stderr
    edit(project / "config/config.yaml", "show: -1", "show: 1")
    (folder / "data/pressure.csv").unlink()
    assert "pressure.csv is missing" in cli("run", project, expect=3).stderr


def test_a_missing_input_is_not_hidden_by_earlier_results(folder):
    project = agentflow.run(compile_plan(folder, PLAN).project).project
    edit(project / "config/config.yaml", "pressure.csv", "absent.csv")
    assert "absent.csv is missing" in snakemake(project, expect=1)
    assert "absent.csv is missing" in cli("run", project, expect=3).stderr
    assert not (project / "results/summary.md").exists()


def test_missing_host_programs_are_named_with_their_packages(example):
    question = example("variants")
    done = cli(
        "run",
        question,
        "-o",
        question.parent / "out",
        "--software",
        "host",
        env=os.environ | {"PATH": str(question.parent)},
        expect=1,
    )
    assert "apt-get install bcftools bwa fastp samtools" in done.stderr


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_cleans_up(example, number):
    need(*DNA_PROGRAMS)
    question = example("variants")
    project = agentflow.plan(question, output=question.parent / "out", software="host").project
    edit(
        project / "workflow/rules/reference.smk",
        "build_or_reuse",
        "mkdir {output.index}; touch started; sleep 300 & sleep 300; x",
    )
    process = subprocess.Popen([sys.executable, "-m", "agentflow", "run", project], stderr=subprocess.DEVNULL)
    try:
        wait_until((project / "started").exists)
        descendants = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(number)
        assert process.wait(60) == 130
    finally:
        process.kill()
    wait_until(
        lambda: not any(child.is_running() and child.status() != "zombie" for child in descendants), 10
    )
    assert not list(project.glob(".snakemake/locks/*")) and not (project / "results/bwa_index/index").exists()
    assert (project / "results/prepare_reference/genome.fa").exists()


def test_questions_are_prompts_on_a_terminal_and_set_lines_elsewhere(folder):
    write(folder / "question.txt", "Run a t-test by arm in data/pressure.csv.")
    done = cli("plan", "question.txt", "--json", cwd=folder, expect=3)
    assert (
        "--set measures=systolic" in done.stderr and json.loads(done.stdout)["asks"][0]["name"] == "measures"
    )
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"age\n")
    command = [sys.executable, "-m", "agentflow", "plan", "question.txt"]
    printed = subprocess.run(
        command, cwd=folder, stdin=terminal, stderr=terminal, stdout=subprocess.PIPE, timeout=60, check=True
    )
    assert b"measures = age" in printed.stdout


@pytest.mark.parametrize(
    "arguments",
    [
        ["plan", "absent.txt"],
        ["plan", "question.txt", "--set", "x"],
        ["run", "data"],
        ["tools", "absent"],
        ["plan", "data"],
    ],
)
def test_wrong_usage_is_exit_2(folder, arguments):
    assert cli(*arguments, cwd=folder, expect=2).stderr


def test_doctor_and_tools(tmp_path):
    checks = json.loads(cli("doctor", "--json", env=os.environ | {"PATH": str(tmp_path)}).stdout)
    assert "apt-get install" in next(check["advice"] for check in checks if check["name"] == "host programs")
    assert "param covariates" in cli("tools", "cox").stdout and "germline_variants" in cli("tools").stdout


def test_help_loads_no_heavy_library():
    loaded = cli("--help", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "click" in loaded and not any(name in loaded for name in ("pydantic", "snakemake", "rich", "yaml"))
