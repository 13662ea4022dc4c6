"""Resources, grouping, provenance and shared indexes: what can be checked without a cluster."""

import hashlib
import json
import os
import re
from types import SimpleNamespace

import pytest

import agentflow
from agentflow.catalog import load_catalog
from agentflow.runtime.cluster import Cluster
from helpers import DNA_PROGRAMS, compile_plan, content, edit, need, snakemake
from simulate import write

INDEX = {
    "inputs": {"genome": "data/genome.fa"},
    "steps": [{"id": "index", "tool": "bwa_index", "inputs": {"reference": "genome"}}],
}


def grow(paths, size):
    for path in paths:
        os.truncate(path, size)  # Sparse, so it takes no space.


def groups(question):
    found = agentflow.plan(question, output=question.parent / "out", software="host").workflow.groups
    return {name: [step for step in found if found[step] == name] for name in found.values()}


def test_short_steps_share_a_job_and_long_ones_never_do(example):
    question = example("variants")
    assert groups(question) == {
        "prepare_reference": ["prepare_reference", "bwa_index"],
        "align": ["align", "mark_duplicates"],
        "call": ["call", "filter", "genotypes", "variant_stats", "private_variants", "private_counts"],
    }
    grow(question.parent.glob("data/reads/*"), 2 * 10**9)
    write(question.parent / "data/genome.fa", ">chr1\n" + "ACGT\n" * 9000)
    grow([question.parent / "data/genome.fa"], 3 * 10**9)
    assert groups(question) == {
        "filter": ["filter", "genotypes", "variant_stats"],
        "private_variants": ["private_variants", "private_counts"],
    }
    # An aligner is sized by the reads behind the links that their check leaves.
    checked = question.parent / "out/results/check_reads/mother.reads"
    checked.mkdir(parents=True)
    for path in question.parent.glob("data/reads/mother*"):
        (checked / path.name).symlink_to(path)
    asked = snakemake(question.parent / "out", "--dry-run", "--profile", "slurm")
    assert re.search(r"rule align:(?s:.*?)threads: 8\n.*mem_mb=3900.*", asked) and "runtime=175" in asked
    assert content(question.parent / "out/workflow/rules/summary.smk").count("localrule") == 1


@pytest.fixture
def cluster(tmp_path, monkeypatch):
    def with_config(text):
        write(tmp_path / "config/config.yaml", text)
        monkeypatch.setenv("AGENTFLOW_HOME", str(tmp_path))
        return Cluster(SimpleNamespace(resource_settings=None, is_main_process=False))

    return with_config


def test_resources_follow_size_and_attempt_within_the_limits(cluster, tmp_path):
    write(tmp_path / "reads", "")
    grow([tmp_path / "reads"], 50 * 10**6)
    site, files = cluster("slurm: {max_threads: 7, max_mem_mb: 2500}"), [str(tmp_path / "reads")]
    assert [site.threads(8, mb_each=20)(None, files, "step", attempt) for attempt in (1, 2, 3)] == [3, 6, 7]
    assert [
        site.memory(500, per_gb=2000, per_thread=100)(None, files, 3, "step", attempt)
        for attempt in (1, 2, 3)
    ] == [900, 1800, 2500]


def test_only_what_the_user_set_is_asked_of_slurm(cluster):
    assert cluster("").placement() == {}
    site = cluster("slurm: {account: 0123, partition: cpu, gpu_partition: gpu, gpu_model: a100}")
    assert site.placement() == {"slurm_account": "0123", "slurm_partition": "cpu"}
    assert site.placement(gpus=2) == {
        "slurm_account": "0123",
        "slurm_partition": "gpu",
        "gpu": 2,
        "gpu_model": "a100",
    }
    assert cluster("slurm: {gpu_gres: 'gpu:v100'}").placement(gpus=1) == {"gres": "gpu:v100:1"}


def test_a_tool_may_name_a_published_image(example, monkeypatch):
    tools = load_catalog().tools
    monkeypatch.setitem(
        tools, "bwa_index", tools["bwa_index"].model_copy(update={"image": "docker://example.org/bwa:1"})
    )
    project = compile_plan(example("variants").parent, INDEX).project
    assert 'container:\n        "docker://example.org/bwa:1"' in content(
        project / "workflow/rules/reference.smk"
    )
    assert json.loads(content(project / "workflow/resources/outline.json"))["built_envs"] == [
        "htslib",
        "tables",
    ]


def test_an_index_is_reused_by_content_and_provenance_is_recorded(example, tmp_path, monkeypatch):
    need(*DNA_PROGRAMS)
    monkeypatch.setenv("AGENTFLOW_HOME", str(tmp_path / "home"))
    folder = example("variants").parent

    def is_reused(name):
        agentflow.run(compile_plan(folder, INDEX, output=folder / name).project)
        assert content(folder / name / "results/index/index/genome.ann").startswith("12000 2")
        return "Reusing" in content(folder / name / "logs/index.log")

    assert [is_reused("first"), is_reused("second")] == [False, True]
    edit(folder / "data/genome.fa", ">chr2", ">other")
    assert not is_reused("third")
    record = json.loads(content(folder / "third/results/provenance.json"))
    genome = (folder / "data/genome.fa").read_bytes()
    assert record["inputs"] == [
        {"path": "data/genome.fa", "bytes": len(genome), "sha256": hashlib.sha256(genome).hexdigest()}
    ]
    assert (
        re.match(r"0\.7\.\d+", record["versions"]["index"]["bwa"][0])
        and record["plan"]["steps"] == INDEX["steps"]
    )
