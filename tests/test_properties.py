"""Any plan that validates can run, and whatever users call things stays text."""

import csv
import shutil
import tempfile
from pathlib import Path

import pytest
import yaml
from hypothesis import Phase, assume, example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import agentflow
from agentflow.catalog import load_catalog
from agentflow.inputs.load import Reader
from agentflow.model.plan import parse_plan
from agentflow.passes import compile_plan as validate
from agentflow.runtime import markdown
from helpers import (
    DNA_PROGRAMS,
    assert_well_formed,
    compile_plan,
    content,
    files_of,
    need,
    rows_of,
    snakemake,
)
from make_data import make_example
from simulate import write

CATALOG = load_catalog()
PIECES = [
    " ",
    "'",
    '"',
    "{",
    "}",
    "{x}",
    "{{",
    "$(touch pwned)",
    "`touch pwned`",
    "$HOME",
    ";",
    "#",
    "*",
    "&",
    "%s",
    "é",
    ": ",
    "-",
    "<b>",
    "'''",
    '"""',
    "|",
]
NASTY = st.lists(st.sampled_from(PIECES), min_size=1, max_size=5).map(lambda pieces: f"a{''.join(pieces)}z")
WORST = "a $(touch pwned) `touch pwned` {x} 'q' \"d\"; # z"
IDS = st.sampled_from(
    ["input", "rule", "shell", "config", "project", "count", "index", "keys", "a" * 32, "end", "log"]
) | st.from_regex(r"[a-z][a-z0-9_]{0,12}", fullmatch=True)
INPUTS = {
    "reads": {"files": ["data/reads"], "sheet": "data/samples.tsv"},
    "genome": "data/genome.fa",
    "genes": "data/genes.gtf",
}
REQUIRED = {
    "sql": {"title": "T", "query": "SELECT 1 AS x"},
    "deseq2": {"factor": "condition", "level": "heat", "baseline": "control"},
}


@st.composite
def steps_that_validate(draw, inputs):
    """Random steps are tried one by one, and kept if the plan still validates."""
    steps, refs = [], [(name, item.facts.type.kind) for name, item in inputs.items()] + [("samples", "table")]
    names = [
        name
        for name, tool in CATALOG.tools.items()
        if name in REQUIRED or not any(p.required for p in tool.params.values())
    ]
    for _ in range(25):
        tool = CATALOG.tools[draw(st.sampled_from(names))]
        ports = tool.inputs or {draw(IDS): tool.any_inputs}
        options = {
            name: [ref for ref, kind in refs if kind in (port.kind, "sequences" * (port.kind == "index"))]
            for name, port in ports.items()
            if not port.optional
        }
        if not all(options.values()):
            continue
        step = {"id": draw(IDS), "tool": tool.name, "params": REQUIRED.get(tool.name, {})}
        step["inputs"] = {name: draw(st.sampled_from(fitting)) for name, fitting in options.items()}
        step |= draw(
            st.sampled_from(
                [
                    {},
                    {},
                    {},
                    {"per": "sample"},
                    {"per": "group", "by": "condition"},
                    {"each": {"1": {}, "two": {}}},
                ]
            )
        )
        try:
            validate(parse_plan({"inputs": INPUTS, "steps": [*steps, step]}), inputs, CATALOG)
        except agentflow.InvalidPlan:
            continue
        steps.append(step)
        refs += [(f"{step['id']}.{name}", output.kind) for name, output in tool.outputs.items()]
    return steps


@pytest.mark.twin("template-braces")
def test_any_plan_that_validates_passes_a_dry_run(tmp_path):
    make_example("rnaseq", tmp_path)
    inputs = Reader(tmp_path).load(parse_plan({"inputs": INPUTS, "steps": [{"id": "x", "tool": "x"}]}).inputs)

    # Each try starts Snakemake, so a failure is shown as it is, not shrunk.
    @settings(max_examples=10, phases=[Phase.generate])
    @given(steps_that_validate(inputs))
    def check(steps):
        assume(len(steps) > 3)
        shutil.rmtree(tmp_path / "out", ignore_errors=True)
        project = compile_plan(tmp_path, {"inputs": INPUTS, "steps": steps}).project
        assert "summary" in snakemake(project, "--dry-run")
        assert_well_formed(project)

    check()


def odd_project(folder, file, column, level, question):
    with (folder / f"{file}.csv").open("w", newline="") as out:
        csv.writer(out).writerows(
            [[column, f"{column} value"], *([[level, "other"][n % 2], n + 0.5] for n in range(8))]
        )
    params = {"measures": [f"{column} value"], "group": column, "level": level}
    steps = [
        {"id": "test", "tool": "two_group_test", "inputs": {"table": "t"}, "params": params, "why": question}
    ]
    plan = {"question": question, "inputs": {"t": f"{file}.csv"}, "steps": steps, "assumptions": [question]}
    return compile_plan(folder, plan | {"answers": [{"request": question, "by": ["test.test"]}]}).project


def code_of(project):
    return {name: data for name, data in files_of(project / "workflow").items() if not name.endswith(".json")}


@settings(max_examples=40)
@given(NASTY, NASTY, NASTY, st.text(st.characters(codec="utf-8"), min_size=1) | NASTY)
def test_no_text_of_the_user_reaches_the_code(file, column, level, question):
    column, level = " ".join(column.split()), level.strip()
    with tempfile.TemporaryDirectory() as odd, tempfile.TemporaryDirectory() as plain:
        project = odd_project(Path(odd), file, column, level, question)
        assert code_of(project) == code_of(odd_project(Path(plain), "f", "c", "l", "q"))
        config = yaml.safe_load((project / "config/config.yaml").read_text())
        assert (
            config["inputs"]["t"],
            config["steps"]["test"]["group"],
            config["steps"]["test"]["level"],
        ) == (f"{file}.csv", column, level)
        assert yaml.safe_load((project / "plan.yaml").read_text())["question"] == question


@settings(max_examples=2)
@example(WORST)
@given(NASTY)
def test_odd_names_stay_text_through_a_run(text):
    text = " ".join(text.split())
    with tempfile.TemporaryDirectory() as folder:
        project = odd_project(Path(folder), text, text, text, text)
        snakemake(project)
        assert rows_of(project / "results/test/tests.tsv")[0]["measure"] == f"{text} value"
        assert f"{markdown.escape(text)} versus other" in content(project / "results/summary.md")
        assert not list(Path(folder).rglob("pwned"))


@pytest.mark.fault("template-braces")
def test_odd_files_and_samples_stay_text_in_shell_commands(tmp_path):
    need(*DNA_PROGRAMS)
    folder = make_example("variants", tmp_path / WORST).parent
    for path in folder.glob("data/reads/father*"):
        path.rename(path.with_name(path.name.replace("father", WORST)))
    (folder / "data/genome.fa").rename(folder / f"{WORST}.fa")
    write(folder / "question.txt", "Call variants.")
    project = agentflow.run(
        folder / "question.txt",
        [folder / "data/reads", folder / f"{WORST}.fa"],
        output=tmp_path / "out",
        software="host",
    ).project
    counts = {
        row["sample"]: row["snps"]
        for row in rows_of(project / "results/variant_stats/variants_per_sample.tsv")
    }
    assert counts == {WORST: "4", "child": "7", "mother": "6"}
    assert not list(tmp_path.rglob("pwned"))


@given(
    NASTY
    | st.sampled_from(
        ["[a](b)", "![a](b)", "<script>x</script>", "**a**", "_a_", "# a", "&amp;", "<a@b.c>", "~~a~~", "\\*"]
    )
)
def test_text_in_markdown_stays_text(text):
    _, inline, _ = MarkdownIt().enable("strikethrough").parse(markdown.escape(text))
    assert [(child.type, child.content) for child in inline.children] == [("text", " ".join(text.split()))]


def test_formulas_stay_text_in_a_spreadsheet(tmp_path):
    write(tmp_path / "t.csv", "name,x\n=1+1,-2\n@SUM(A1),3\n")
    step = {"id": "q", "tool": "sql", "inputs": {"t": "t"}, "params": {"title": "T", "query": "FROM t"}}
    project = compile_plan(tmp_path, {"inputs": {"t": "t.csv"}, "steps": [step]}).project
    snakemake(project)
    assert content(project / "results/q/result.tsv") == "name\tx\n'=1+1\t-2\n'@SUM(A1)\t3\n"
