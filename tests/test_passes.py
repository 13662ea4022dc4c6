import shutil

import pytest

import agentflow
from agentflow.catalog import read_catalog
from helpers import (
    DNA_PROGRAMS,
    ROOT,
    assert_well_formed,
    compile_plan,
    need,
    rows_of,
    settings_of,
    snakemake,
)
from simulate import write

PEOPLE = "sample,generation,normal\nchild,young one,mother\nfather,old,mother\nmother,old,\n"
READS = {"reads": {"files": ["data/reads"], "sheet": "people.csv"}, "genome": "data/genome.fa"}
ALIGN = {"id": "align", "tool": "bwa_mem", "inputs": {"reads": "reads", "reference": "genome"}}
COX = {"time": "time", "event": "cens", "event_values": [1], "covariates": ["age"]}


@pytest.fixture(autouse=True)
def fixture_tools(monkeypatch):
    catalog = read_catalog([ROOT / "rule_templates", ROOT / "tests/catalog"])
    monkeypatch.setattr("agentflow.api.planning.load_catalog", lambda: catalog)


@pytest.fixture
def trio(example):
    folder = example("variants").parent
    write(folder / "people.csv", PEOPLE)
    return folder


def faults(folder, inputs, *steps, **rest):
    with pytest.raises(agentflow.InvalidPlan) as refused:
        compile_plan(folder, {"inputs": inputs, "steps": list(steps), **rest})
    assert not (folder / "out").exists()
    return {(fault.code, fault.place) for fault in refused.value.diagnostics}


def cox(step_id, **params):
    return {"id": step_id, "tool": "cox", "inputs": {"table": "trial"}, "params": COX | params}


def sql(step_id, query, **inputs):
    return {"id": step_id, "tool": "sql", "inputs": inputs, "params": {"title": "T", "query": query}}


def test_all_faults_are_reported_at_once(example):
    found = faults(
        example("survival").parent,
        {"trial": "data/gbsg2.csv"},
        {"id": "a", "tool": "coxx"},
        cox("b", colour="red", confidence=95),
        cox("c", covariates=["agee"], event_values=[7], time="horTh"),
        cox("d") | {"inputs": {"tabel": "trial"}},
        sql("e", "FROM t", t="f.table"),
        sql("f", "FROM t", t="e.table"),
        {"id": "g", "tool": "genotype_table", "inputs": {"variants": "trial"}},
        sql("h", "FROM t", t="b.nothing"),
        sql("i", "SELECT height FROM t", t="trial"),
        cox("Bad Id", baselines={"horTh": "maybe"}, time=None),
        answers=[{"request": "x", "by": ["b.odds", "a.unknowable"]}],
    )
    assert found == {
        ("unknown-tool", "steps.a.tool"),
        ("unknown-param", "steps.b.params.colour"),
        ("out-of-range", "steps.b.params.confidence"),
        ("unknown-column", "steps.c.params.covariates"),
        ("unknown-level", "steps.c.params.event_values"),
        ("type-mismatch", "steps.c.params.time"),
        ("unknown-port", "steps.d.inputs.tabel"),
        ("missing-input", "steps.d.inputs.table"),
        ("cycle", "steps.e"),
        ("type-mismatch", "steps.g.inputs.variants"),
        ("unknown-output", "steps.h.inputs.t"),
        ("bad-query", "steps.i.params.query"),
        ("bad-name", "steps.Bad Id"),
        ("unknown-level", "steps.Bad Id.params.baselines"),
        ("missing-param", "steps.Bad Id.params.time"),
        ("unknown-output", "answers.0.by"),
    }


def test_the_columns_of_a_query_are_checked_downstream(example):
    steps = [
        cox("fit") | {"inputs": {"table": "fewer.table"}},
        sql("fewer", "SELECT time, cens FROM t", t="trial"),
    ]
    assert faults(example("survival").parent, {"trial": "data/gbsg2.csv"}, *steps) == {
        ("unknown-column", "steps.fit.params.covariates")
    }


@pytest.mark.parametrize(
    "query",
    [
        "FROM read_csv('my.yaml')",
        "FROM 'data/gbsg2.csv'",
        "FROM glob('*')",
        "COPY t TO 'copy.csv'",
        "SELECT 1; SELECT 2",
        "SET enable_external_access = true",
    ],
)
def test_a_query_sees_only_its_inputs(example, monkeypatch, query):
    folder = example("survival").parent
    monkeypatch.chdir(folder)
    assert faults(folder, {"trial": "data/gbsg2.csv"}, sql("q", query, t="trial")) == {
        ("bad-query", "steps.q.params.query")
    }


def test_a_level_missing_from_the_start_of_a_large_file_is_left_to_the_job(tmp_path):
    write(
        tmp_path / "big.csv",
        "time,cens,age\n" + "".join(f"{n},0,{n % 50}\n" for n in range(120_000)) + "9,1,9\n",
    )
    assert settings_of(compile_plan(tmp_path, {"inputs": {"trial": "big.csv"}, "steps": [cox("fit")]}))[
        "event_values"
    ] == ["1"]


@pytest.mark.parametrize(
    ("step", "place"),
    [
        (
            {"tool": "bcftools_call", "inputs": {"bams": "align.bam", "reference": "genome"}},
            "steps.x.inputs.bams",
        ),
        (
            {
                "tool": "compare_pair",
                "inputs": {"tumour": "align.bam", "normal": "align.bam"},
                "by": "normal",
            },
            "steps.x.inputs.tumour",
        ),
        (ALIGN | {"per": "sample"}, "steps.x.inputs.reads"),
        (ALIGN | {"by": "normal"}, "steps.x.by"),
    ],
)
def test_axis_mismatches(trio, step, place):
    assert ("axis-mismatch", place) in faults(trio, READS, ALIGN, step | {"id": "x"})


def test_a_control_must_be_a_sample(trio):
    write(trio / "people.csv", PEOPLE.replace("old,mother", "old,aunt"))
    shutil.copy(ROOT / "tests/plans/shapes.yaml", trio)
    with pytest.raises(agentflow.InvalidPlan, match="The control of father"):
        agentflow.compile(trio / "shapes.yaml", output=trio / "out")


def test_glue_is_inserted_once_and_follows_a_swapped_tool(trio):
    use = {"id": "x", "tool": "swappable", "inputs": ALIGN["inputs"], "params": {"align": "other_aligner"}}
    workflow = compile_plan(trio, {"inputs": READS, "steps": [ALIGN, use]}).workflow
    assert [(rule.id, rule.tool.name) for rule in workflow.rules] == [
        ("check_reads", "check_reads"),
        ("prepare_reference", "prepare_reference"),
        ("bwa_index", "bwa_index"),
        ("align", "bwa_mem"),
        ("hisat2_index", "hisat2_index"),
        ("align_2", "other_aligner"),
    ]


def test_lanes_pairs_groups_and_collections(trio):
    shutil.copy(ROOT / "tests/plans/shapes.yaml", trio)
    planned = agentflow.compile(trio / "shapes.yaml", output=trio / "out", software="host")
    scopes = {rule.id: rule.scope.axis for rule in planned.workflow.rules}
    assert [scopes[step] for step in ("align", "mark_duplicates", "somatic", "pooled", "papers")] == [
        "unit",
        "sample",
        "pair",
        "group",
        "all",
    ]
    assert_well_formed(trio / "out")
    need(*DNA_PROGRAMS)
    snakemake(trio / "out")
    results = trio / "out/results"
    assert [tuple(row.values()) for row in rows_of(results / "pairs/result.tsv")] == [
        ("child", "mother", "child"),
        ("father", "mother", "father"),
    ]
    assert [tuple(row.values()) for row in rows_of(results / "members/result.tsv")] == [
        ("child", "young one"),
        ("father", "old"),
        ("mother", "old"),
    ]
    assert rows_of(results / "papers/count.tsv") == [{"papers": "3"}]


def test_normalised_values_are_not_taken_for_counts(tmp_path):
    write(tmp_path / "m.csv", "gene,a,b,c,d\nx,1.5,2,3,4\ny,0,5,2,1\n")
    write(tmp_path / "s.csv", "sample,kind\na,p\nb,p\nc,q\nd,q\n")
    step = {
        "id": "de",
        "tool": "deseq2",
        "inputs": {"counts": "m", "samples": "s"},
        "params": {"factor": "kind", "level": "q", "baseline": "p"},
    }
    inputs = {"m": "m.csv", "s": "s.csv"}
    assert faults(tmp_path, inputs, step) == {("type-mismatch", "steps.de.inputs.counts")}
    assert (
        settings_of(compile_plan(tmp_path, {"inputs": inputs, "steps": [step]}, set={"estimated": "true"}))[
            "estimated"
        ]
        is True
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a: &x [*x]\n", "aliases"),
        ("a0: &a0 [1, 1]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)), "aliases"),
        ("[" * 100, "nested deeper"),
        ("inputs: {}\ninputs: {}\n", "same key twice"),
        ("format: 2\ninputs: {}\nsteps: [{id: a, tool: b}]\n", "format"),
        ("just words", "malformed"),
    ],
)
def test_malformed_plans(tmp_path, text, message):
    write(tmp_path / "p.yaml", text)
    with pytest.raises(agentflow.Refused, match=message):
        agentflow.compile(tmp_path / "p.yaml", output=tmp_path / "out")


def test_levels_in_yaml_stay_as_typed(example):
    folder = example("survival").parent
    params = "{time: time, event: horTh, event_values: [yes], group: menostat}"
    write(
        folder / "p.yaml",
        f"inputs: {{t: data/gbsg2.csv}}\n"
        f"steps: [{{id: k, tool: kaplan_meier, inputs: {{table: t}}, params: {params}}}]",
    )
    assert settings_of(agentflow.compile(folder / "p.yaml", output=folder / "out"))["event_values"] == ["yes"]
