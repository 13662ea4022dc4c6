"""One contract for all tools and recipes, and each tool's own test.yaml, run together by example."""

import itertools
import re

import pytest
import yaml

import agentflow
from agentflow.catalog import load_catalog
from agentflow.planning.local.vocabulary import phrase
from agentflow.planning.reranker import rank
from helpers import ROOT, assert_well_formed, compile_plan, content, need, snakemake
from make_data import MAKERS

CATALOG = load_catalog()
TOOL_TESTS = {
    name: yaml.safe_load((tool.folder / "test.yaml").read_text()) for name, tool in CATALOG.tools.items()
}


@pytest.mark.parametrize("tool", CATALOG.tools.values(), ids=CATALOG.tools)
def test_manifest(tool):
    assert TOOL_TESTS[tool.name]["example"] in MAKERS
    dependencies = yaml.safe_load(CATALOG.environment(tool.env).text)["dependencies"]
    assert all("=" in item for item in dependencies if isinstance(item, str) and item != "pip")
    assert not tool.outputs.keys() & tool.findings.keys()
    files = [file for output in tool.outputs.values() for file in (output.file, *output.parts.values())]
    assert not any(a.endswith(f".{b}") for a, b in itertools.permutations(files, 2)), (
        "ambiguous for wildcards"
    )
    for name, param in tool.params.items():
        assert set(param.of) <= tool.inputs.keys() and param.column in (None, *tool.params)
        assert tool.script or f"{{params.{name}}}" in tool.command + tool.checks
    assert not re.search(r"set \+e|\|\| true$", tool.command or "", re.MULTILINE)
    assert not tool.glue or (len(tool.inputs), len(tool.outputs), tool.params) == (1, 1, {})


@pytest.mark.parametrize("recipe", CATALOG.recipes.values(), ids=CATALOG.recipes)
def test_recipe(recipe):
    reading = recipe.reading
    tools = {step.id: CATALOG.tools[step.tool] for step in recipe.steps}
    offered = {f"{step}.{name}" for step, tool in tools.items() for name in (*tool.outputs, *tool.findings)}
    refs = [
        *reading.main,
        *(r for item in reading.requests for r in item.by),
        *(r for s in reading.slots.values() for r in s.answered_by),
    ]
    assert reading.main and set(refs) <= offered
    assert reading.slots.keys() <= CATALOG.params(recipe).keys()
    for pattern in [
        *reading.cues,
        *reading.weak_cues,
        *reading.beyond,
        *(p for item in reading.requests for p in item.phrases),
    ]:
        assert not re.search(r"<\w+>", re.sub(r"\(\?P<\w+>", "", phrase(pattern).pattern)), (
            "unknown word class"
        )


def test_the_package_names_no_tool():
    source = "".join(path.read_text() for path in (ROOT / "planner").rglob("*.py"))
    # sql is also the name of a parameter type.
    assert [name for name in CATALOG.tools.keys() - {"sql"} if re.search(rf"[\"']{name}[\"']", source)] == []


@pytest.mark.parametrize("name", MAKERS)
def test_tools_give_the_planted_or_reference_answers(example, name):
    question = example(name)
    tests = {tool: test for tool, test in TOOL_TESTS.items() if test["example"] == name}
    plan = agentflow.plan(question, output=question.parent / "first").workflow.plan.model_dump(
        exclude_defaults=True
    )
    plan["steps"] += [step for test in tests.values() for step in test.get("steps", [])]
    planned = compile_plan(question.parent, plan)
    assert tests.keys() <= {rule.tool.name for rule in planned.workflow.rules}
    assert_well_formed(planned.project)
    need(*{program for rule in planned.workflow.rules for program in rule.tool.programs})
    snakemake(planned.project)
    for tool, test in tests.items():
        for file, patterns in test["expect"].items():
            text = content(planned.project / "results" / file)
            for pattern in patterns:
                assert re.search(pattern, text, re.MULTILINE), (
                    f"{tool}: {pattern} is not in {file}:\n{text[-3000:]}"
                )
    assert "Not covered" not in content(planned.project / "results/summary.md")


QUESTIONS = {
    "Which mutations does my patient carry, from her exome reads?": "germline_variants",
    "What genes are switched on by the drug? I have a count matrix.": "count_de",
    "Do treated patients live longer?": "survival_curves",
    "Is the mean weight different in my two groups of mice?": "two_groups",
}


@pytest.mark.parametrize("with_model", [True, False])
def test_the_reranker_finds_the_recipe(monkeypatch, with_model):
    if not with_model:
        monkeypatch.setattr("agentflow.planning.embedding.similarities", lambda *_: None)
    for question, wanted in QUESTIONS.items():
        ranking = rank(question, list(CATALOG.recipes.values()))
        if with_model and ranking.note:
            pytest.skip("needs the embedding model from huggingface.co")
        assert wanted in [entry.name for entry in ranking.entries[:2]]
        assert ("words alone" in ranking.note) != with_model
    assert not rank("哪些基因有差异", list(CATALOG.recipes.values())).is_sure
