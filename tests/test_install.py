"""Under conda: the demo from an installed package, and a locked project in the hands of a colleague."""

import os
import re
import sys

import pytest

import agentflow
from agentflow.execution.conda import ensure_conda
from endpoint import Endpoint
from helpers import call, cli, content, edit, files_of, git, install, query_project
from make_data import make_example
from simulate import write

# In one worker, as two must not build the same environment at once.
pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("conda")]


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_demo_runs_from_an_installed_package(checkout, example, tmp_path, source):
    if source == "wheel":
        call(sys.executable, "-m", "uv", "build", "--wheel", "--out-dir", tmp_path / "dist", checkout)
    package = next(tmp_path.glob("dist/*.whl"), f"git+{checkout.as_uri()}")
    folder = example("survival").parent
    call(
        install(tmp_path / "venv", package) / "agentflow",
        "run",
        "question.txt",
        cwd=folder,
        env=os.environ | {"PATH": os.defpath},
    )
    assert "| horTh | yes vs no | 0.6957 |" in content(folder / "generated/survival/results/summary.md")


def tables_of(project):
    return {str(path.relative_to(project)): path.read_bytes() for path in project.glob("results/**/*.tsv")}


@pytest.mark.twin("broken-environment")
def test_a_clone_gives_the_same_tables_from_its_locks_with_snakemake_alone(tmp_path):
    question = make_example("count-matrix", tmp_path / "lab")
    git(tmp_path / "lab", "init")
    project = agentflow.run(question, output=tmp_path / "lab/analysis").project
    (lock,) = project.glob("workflow/envs/expression.*.pin.txt")
    assert "# pip pydeseq2 @" in lock.read_text() and "# pip matplotlib" not in lock.read_text()
    assert not any(str(tmp_path).encode() in data for data in files_of(project).values())
    git(tmp_path / "lab", "add", ".")
    git(tmp_path / "lab", "commit", "-m", "Analysis")
    git(tmp_path, "clone", "lab", "colleague")
    expected = tables_of(project)
    (tmp_path / "lab").rename(tmp_path / "gone")

    # The colleague's own libraries must not get into the jobs.
    write(tmp_path / "own/pydeseq2.py", "raise SystemExit('leaked')")
    environment = os.environ | {"PATH": os.defpath, "PYTHONPATH": str(tmp_path / "own")}
    clone = tmp_path / "colleague/analysis"
    done = call(install(tmp_path / "venv", "snakemake") / "snakemake", cwd=clone, env=environment)
    assert "Creating conda environment" not in done.stderr, "environments are shared between projects"
    assert len(expected) == 4 and tables_of(clone) == expected
    assert '"pydeseq2": [\n    "0.5.4"' in content(clone / "results/provenance.json")


def test_a_lock_is_never_passed_over(example):
    folder = example("two-groups").parent
    project = query_project(folder, software="conda")
    (lock,) = agentflow.lock(project)
    assert agentflow.lock(project) == []

    edit(project / "workflow/envs/tables.yaml", "channels:", "# mine\nchannels:")
    assert (
        "changed since it was locked" in call(sys.executable, "-m", "snakemake", cwd=project, expect=1).stderr
    )
    edit(project / "workflow/envs/tables.yaml", "# mine\n", "")

    edit(lock, "@EXPLICIT\n", f"@EXPLICIT\n{(folder / 'gone-1.0-0.conda').as_uri()}\n")
    assert "cannot be installed" in cli("run", project, expect=1).stderr
    assert not (project / "results/q").exists()


def test_a_channel_out_of_reach_is_named_with_the_way_round_it(example, tmp_path):
    question = example("variants")
    conda = ensure_conda()
    with Endpoint() as mirror:
        # A mirror that has no channel at all, and a cache that remembers no lock.
        environment = os.environ | {
            "CONDA_CHANNEL_ALIAS": mirror.url,
            "AGENTFLOW_HOME": str(tmp_path / "home"),
            "PATH": os.path.dirname(conda) + os.pathsep + os.defpath,
        }
        message = cli("run", question, "-o", tmp_path / "out", env=environment, expect=1).stderr
        mirror.shutdown()
    assert "cannot be reached" in message and "apt-get install bcftools bwa fastp samtools" in message
    assert f"agentflow run {tmp_path / 'out'} --software host" in message
    assert not list(tmp_path.glob("out/results")) and not list(tmp_path.glob("out/workflow/envs/*.txt"))


@pytest.mark.fault("broken-environment")
def test_a_damaged_environment_is_built_anew(example):
    project = query_project(example("two-groups").parent, software="conda")
    edit(
        project / "workflow/envs/tables.yaml",
        "channels:",
        "# To be damaged, so shared with no other test.\nchannels:",
    )
    assert agentflow.run(project).repairs == []
    (env,) = set(
        re.findall(r"Activating conda environment: (.*)", content(project / ".agentflow/snakemake.log"))
    )
    for library in (project / env).glob("lib/python3.12/site-packages/_duckdb*.so"):
        library.unlink()
    edit(project / "config/config.yaml", "title: T", "title: Again")
    assert [item.change for item in agentflow.run(project).repairs] == ["Its environment is built anew."]
