"""Changes to the plan after a failure: by rule, by the recipe's alternative, and by a model under guard."""

import os
import pty
import re
import subprocess
import sys

import pytest

import agentflow
from agentflow.catalog import load_catalog
from agentflow.execution.progress import Failure
from agentflow.repairing.evidence import describe_failures
from agentflow.repairing.guards import science_changes
from agentflow.repairing.queries import Query
from agentflow.repairing.redesign import Patch, apply_patch
from agentflow.repairing.stored import Stored
from agentflow.runtime.causes import Cause
from endpoint import reply
from helpers import (
    DNA_PROGRAMS,
    RNA_PROGRAMS,
    ROOT,
    call,
    cli,
    compile_plan,
    content,
    edit,
    files_of,
    need,
    planned,
    rows_of,
    snakemake,
    stamps,
)
from make_data import make_example
from simulate import write

CRASH = {"mem*": "echo 'bwa: Assertion failed' >&2; exit 134"}


def sql(name, query, source="t"):
    return {"id": name, "tool": "sql", "inputs": {"t": source}, "params": {"title": name, "query": query}}


OVERFLOW = "SELECT sum(age::TINYINT * 9::TINYINT) AS n FROM t WHERE age > 50"
PLAN = {
    "inputs": {"t": "data/pressure.csv"},
    "steps": [
        sql("early", "FROM t"),
        sql("aside", "SELECT count(*) AS n FROM t"),
        sql("total", OVERFLOW, "early.table"),
        sql("late", "FROM t", "total.table"),
    ],
    "answers": [{"request": "the total", "by": ["late.rows"]}],
}


def patch(query):
    return reply({"reason": "A wider type.", "steps": [sql("total", query, "early.table")]})


@pytest.fixture
def failing(example):
    return compile_plan(example("two-groups").parent, PLAN).project


def test_with_no_model_the_recipes_alternative_is_used_and_nothing_else_reruns(example, sabotage):
    need(*DNA_PROGRAMS, "minimap2")
    sabotage("bwa", CRASH)
    project = planned(example("variants"))
    snakemake(project, expect=1)
    finished = stamps(project, "prepare_reference", "check_reads")
    shown = cli("repair", project).stdout
    assert ": bwa: Assertion failed" in shown and "-tool: bwa_mem\n    +tool: minimap2" in shown
    assert "No failure is waiting" in cli("repair", project).stdout
    snakemake(project)
    assert stamps(project, "prepare_reference", "check_reads") == finished
    summary = content(project / "results/summary.md")
    assert "11 SNPs and 1 indels" in summary and re.search(
        r"## Repairs\n\n.*align now uses minimap2", summary
    )


@pytest.mark.fault("hidden-pipe-failure")
@pytest.mark.parametrize(("signal", "cause"), [("SEGV", "the signal SIGSEGV"), ("KILL", "out of memory")])
def test_a_program_killed_within_a_pipe_is_reported_once_for_all_samples(example, sabotage, signal, cause):
    need(*RNA_PROGRAMS)
    sabotage("hisat2", {"*--tab6*": f"kill -{signal} $$"})
    with pytest.raises(agentflow.AgentflowError) as failed:
        agentflow.run(planned(example("rnaseq")))
    (line,) = re.findall(r"(?m)^Step .*", str(failed.value))
    assert "(s1, s2, s3, s4, s5, s6) failed" in line and cause in line


def test_a_program_that_was_asked_for_is_not_replaced_unasked(example, sabotage):
    need(*DNA_PROGRAMS, "minimap2")
    sabotage("bwa", {"index*": "exit 1"})
    question = example("variants")
    write(question, "Align data/reads/m* to data/genome.fa with BWA.")
    with pytest.raises(agentflow.ApprovalNeeded, match="align uses minimap2 in place of bwa_mem"):
        agentflow.run(planned(question), yes=True)


def test_a_known_signature_is_mended_with_no_call_and_the_users_settings_stay(example, endpoint):
    need(*DNA_PROGRAMS)
    project = planned(example("variants"), planner="local")
    edit(project / "config/config.yaml", "sort_mb: 400", "sort_mb: 1000000000000")
    edit(project / "config/config.yaml", "min_qual: 30", "min_qual: 40")
    edit(project / "config/config.yaml", "idle_minutes: 10", "idle_minutes: 99  # Slow disks.")
    edit(project / "config/samples.tsv", "mother\t", "mum\t")
    result = agentflow.run(project)
    assert not endpoint.requests
    assert result.repairs[0].change.startswith("It now runs with sort_mb = 100. Your config/config.yaml was")
    assert all(
        text in content(project / "config/config.yaml") for text in ("min_qual: 40", "idle_minutes: 99")
    )
    assert "| mum |" in content(result.summary) and "sets min_qual = 40" in content(result.summary)


def test_a_patch_that_cannot_alter_results_is_applied_and_reruns_only_its_subgraph(failing, endpoint):
    snakemake(failing, expect=1)
    finished = stamps(failing, "early", "aside")
    outside = reply({"steps": [sql("aside", "FROM t")]})
    endpoint.queue[:] = [outside, patch(OVERFLOW.replace("TINYINT", "BIGINT"))]
    done = cli("run", failing)
    assert stamps(failing, "early", "aside") == finished
    ages = [int(row["age"]) for row in rows_of(failing / "results/early/result.tsv")]
    assert rows_of(failing / "results/late/result.tsv") == [
        {"n": str(9 * sum(age for age in ages if age > 50))}
    ]
    assert re.search(r"@@ step total @@(?s:.*)\+ .*BIGINT", done.stderr) and "BIGINT" in content(
        failing / "repairs.json"
    )
    assert "proposed by mock): A wider type." in content(failing / "results/summary.md")
    request, correction = (item["messages"] for item in endpoint.requests)
    assert "Overflow" in request[1]["content"] and '"aside"' not in request[1]["content"]
    assert "outside-subgraph" in correction[-1]["content"]
    assert "Nothing to be done" in snakemake(failing)

    agentflow.compile(failing.parent / "my.yaml", output=failing, yes=True)
    assert not (failing / "repairs.json").exists()


def test_a_change_to_the_science_waits_for_its_code(failing, endpoint):
    endpoint.queue[:] = [patch("SELECT sum(age * 9) AS n FROM t WHERE age > 40")]
    before = files_of(failing)
    message = cli("run", failing, "--yes", expect=3).stderr
    assert "age > 40" in message and "total has another query" in message and files_of(failing) == before
    assert cli("repair", failing, "--approve", "wrong", expect=3).stderr.endswith(message[-200:])
    cli("run", failing, "--approve", re.search(r"--approve (\w+)", message)[1])
    assert len(endpoint.requests) == 1 and "mock, approved" in content(failing / "results/summary.md")


def test_the_demo_replays_a_recorded_plan_and_its_patch(tmp_path):
    shown = call(sys.executable, ROOT / "examples/repair/demo.py", "--software", "host", cwd=tmp_path).stdout
    assert "RECORDED" in shown and "+  table: merge_grades.table" in shown
    assert re.search(r"untouched +km/", shown) and "| horTh | yes vs no | 0.8139 |" in shown
    assert "the repair holds" in content(tmp_path / "build/demo-repair/analysis/results/summary.md")


def test_on_a_terminal_consent_is_a_prompt(failing, endpoint):
    endpoint.queue[:] = [patch("SELECT sum(age * 9) AS n FROM t WHERE age > 50")]
    snakemake(failing, expect=1)
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"y\n")
    command = [sys.executable, "-m", "agentflow", "repair", failing]
    printed = subprocess.check_output(command, stdin=terminal, stderr=terminal, timeout=120)
    assert b"approved" in printed and "age * 9" in content(failing / "config/config.yaml")


def test_three_redesigns_are_the_most_and_none_is_tried_twice(failing, endpoint):
    edit(failing / "config/config.yaml", "9::TINYINT", "9000000000000000000::TINYINT")
    query = OVERFLOW.replace("9::", "9000000000000000000::")
    kinds = ["SMALLINT", "TINYINT", "INTEGER", "BIGINT", "HUGEINT"]
    endpoint.queue[:] = [patch(query.replace("TINYINT", kind)) for kind in kinds]
    message = cli("run", failing, expect=3).stderr
    assert len(endpoint.requests) == 4 and "has been tried" in endpoint.requests[2]["messages"][-1]["content"]
    assert "SMALLINT" in endpoint.requests[3]["messages"][1]["content"]
    assert "3 redesigns have not mended" in message and "total: A wider type." in message
    assert stamps(failing, "early", "aside")
    cli("repair", failing, expect=3)
    assert len(endpoint.requests) == 4


def test_a_model_may_give_up_and_is_never_asked_about_damaged_data(failing, endpoint):
    endpoint.queue[:] = [reply({"give_up": "Ask the lab."})]
    assert "finds no sound patch: Ask the lab." in cli("run", failing, expect=3).stderr
    edit(failing.parent / "data/pressure.csv", "P050,placebo", "P050,placebo,1,2")
    assert "Correct that row" in cli("run", failing, expect=3).stderr and len(endpoint.requests) == 1


def test_a_hand_edited_rule_is_not_overwritten_unasked(failing, endpoint):
    recode = sql("recode", "SELECT * REPLACE (age // 10 AS age) FROM t", "early.table")
    endpoint.queue[:] = [reply({"steps": [recode, sql("total", OVERFLOW, "recode.table")]})]
    edit(failing / "workflow/rules/tables.smk", "rule late:", "# mine\nrule late:")
    with pytest.raises(agentflow.ApprovalNeeded) as needed:
        agentflow.run(failing)
    with pytest.raises(agentflow.ConsentNeeded, match="-# mine"):
        agentflow.repair(failing, approve=needed.value.codes)
    assert agentflow.repair(failing, approve=needed.value.codes, overwrite=True)
    assert "# mine" in content(next(failing.glob(".agentflow/replaced/*/workflow/rules/tables.smk")))


def test_a_failure_that_the_user_has_since_dealt_with_is_not_patched(failing, endpoint):
    snakemake(failing, expect=1)
    edit(failing / "config/config.yaml", "TINYINT", "BIGINT")
    assert (
        "config.yaml has changed since" in cli("repair", failing, expect=3).stderr and not endpoint.requests
    )


def test_a_damaged_record_is_named(failing):
    write(failing / "repairs.json", "<<<<<<< HEAD")
    assert "repairs.json cannot be read" in cli("run", failing, expect=3).stderr


@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [
        ("SELECT a::TINYINT AS n FROM t", "select CAST(a AS BIGINT) AS n\nfrom t", True),
        ("FROM t -- older\nWHERE age > 50", "FROM t -- older WHERE age > 50", False),
        ("SELECT TRY_CAST(a AS INTEGER) FROM t", "SELECT TRY_CAST(a AS TINYINT) FROM t", False),
        ("SELECT TRY(a::INTEGER) FROM t", "SELECT TRY(a::TINYINT) FROM t", False),
        ("FROM t WHERE a = 'Stage  I'", "FROM t WHERE a = 'Stage I'", False),
    ],
)
def test_only_layout_and_the_width_of_integers_leave_a_query_the_same(old, new, is_same):
    assert Query(old).computes_the_same_as(Query(new)) == is_same


def test_repair_explains_a_run_that_never_started_a_job(failing):
    assert agentflow.repair(failing) == []
    edit(failing / "config/config.yaml", "show: 20", "show: -1")
    snakemake(failing, expect=1)
    assert "show" in cli("repair", failing, expect=3).stderr


DE = {
    "id": "de",
    "tool": "deseq2",
    "inputs": {"counts": "rna.counts", "samples": "samples"},
    "params": {"factor": "condition", "baseline": "control", "level": "heat"},
    "each": {"strict": {"fdr": 0.01}, "usual": {"fdr": 0.05}},
}
HITS = sql("hits", "SELECT symbol FROM t WHERE log2_fold_change > 2", "de.results")
COUNT = {
    "id": "count",
    "tool": "featurecounts",
    "inputs": {"bams": "align.bam", "exons": "gene_models.exons"},
}


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = make_example("rnaseq", tmp_path_factory.mktemp("rnaseq")).parent
    inputs = {
        "reads": {"files": ["data/reads"], "sheet": "data/samples.tsv"},
        "reference": "data/genome.fa",
        "annotation": "data/genes.gtf",
    }
    counts = {"id": "rna", "tool": "rnaseq_counts", "inputs": {name: name for name in inputs}}
    answers = [{"request": "genes", "by": ["de.top_genes", "de.volcano_plot", "hits.rows"]}]
    plan = {
        "inputs": inputs,
        "steps": [counts, DE, HITS, sql("aside", "FROM t", "samples")],
        "answers": answers,
    }
    return Stored.read(compile_plan(folder, plan).project, load_catalog())


def de(counts="count_matrix.counts", samples="samples", each=DE["each"], **params):
    return DE | {
        "inputs": {"counts": counts, "samples": samples},
        "params": DE["params"] | params,
        "each": each,
    }


def on_sheet(query):
    return {"steps": [sql("new", query, "samples"), de(samples="new.table")]}


def on_counts(query):
    return {"steps": [sql("new", query, "count_matrix.counts"), de("new.table")]}


@pytest.mark.parametrize(
    ("proposed", "code"),
    [
        (on_sheet("FROM t WHERE sample <> 's3'"), "drops-samples"),
        (on_sheet("FROM t LIMIT 5"), "drops-samples"),
        (on_sheet("FROM t SEMI JOIN (VALUES ('x')) v(sample) USING (sample)"), "drops-samples"),
        (on_sheet("SELECT DISTINCT ON (condition) * FROM t"), "drops-samples"),
        (on_sheet("SELECT sample, if(sample = 's3', NULL, condition) AS condition FROM t"), "drops-samples"),
        (on_counts("SELECT * EXCLUDE (s3) FROM t"), "drops-samples"),
        (on_counts("SELECT gene_id, s1, s2, s4, s5, s6 FROM t"), "drops-samples"),
        ({"steps": [de(each={"strict": {"fdr": 0.01}})]}, "drops-samples"),
        (
            {
                "steps": [
                    de(top=5),
                    HITS | sql("hits", "FROM t WHERE base_mean > 9 AND p_value < 1", "de.results"),
                ]
            },
            "drops-samples",
        ),
        ({"steps": [de(estimated=True)]}, "weakens-check"),
        ({"blame": ["count"], "steps": [COUNT | {"params": {"min_assigned": 0}}]}, "weakens-check"),
        ({"steps": [COUNT | {"params": {"strandedness": "reverse"}}]}, "outside-subgraph"),
        ({"blame": ["aside"], "steps": [de(top=5)]}, "outside-subgraph"),
        ({"steps": [de(top=5), sql("aside", "SELECT 1 FROM t", "samples")]}, "outside-subgraph"),
        ({"steps": [de(top=5), sql("extra", "FROM t", "samples")]}, "outside-subgraph"),
        ({"steps": [de(top=5)], "answers": {"de.volcano_plot": "de.results"}}, "drops-output"),
        ({"steps": [de(top=5)], "answers": {"hits.rows": "aside.rows"}}, "drops-output"),
        ({"steps": [sql("de", "FROM t", "samples")]}, "unknown-output"),
        ({"steps": [de(level="cold")]}, "unknown-level"),
        ({"steps": [de() | {"why": "Again."}]}, "no-change"),
    ],
)
def test_patches_that_are_refused(stored, proposed, code):
    with pytest.raises(agentflow.InvalidPlan) as refused:
        apply_patch(stored, "de", Patch(**proposed))
    assert code in [fault.code for fault in refused.value.diagnostics]


@pytest.mark.parametrize(
    ("proposed", "changes"),
    [
        ({"steps": [de(top=5)]}, []),
        ({"steps": [de(each=DE["each"] | {"strict": {"fdr": 0.2}})]}, ["de.fdr goes from 0.01 to 0.2"]),
        ({"steps": [de(level="control", baseline="heat")]}, ["de.level goes from", "de.baseline goes from"]),
        (
            {"steps": [de(top=5), sql("hits", HITS["params"]["query"][:-1] + "1", "de.results")]},
            ["hits has another query"],
        ),
        (
            {"blame": ["count"], "steps": [COUNT | {"params": {"strandedness": "reverse"}}]},
            ["count.strandedness"],
        ),
        (
            on_sheet("SELECT * REPLACE (lower(condition) AS condition) FROM t"),
            ["new is a new", "de reads other"],
        ),
        (on_counts("SELECT * REPLACE (upper(symbol) AS symbol) FROM t"), ["new is a new", "de reads other"]),
    ],
)
def test_what_needs_consent(stored, proposed, changes):
    after = apply_patch(stored, "de", Patch(**proposed))
    found = list(dict.fromkeys(science_changes(stored.workflow, after, stored.catalog)))
    assert len(found) == len(changes) and all(map(str.startswith, found, changes))


def test_a_model_is_told_no_secret_no_data_line_and_no_identifier(failing, monkeypatch):
    monkeypatch.setenv("LAB_TOKEN", "hunter2hunter2")
    log = [
        "@read7/1",
        "ACGTACGTACGTACGTACGTACGTTT",
        "P007,drug,61,151.2",
        "P008\tplacebo",
        "3    P009    drug    44",
        "[151.2, 140.9, 133.3, 128.4]",
        "login with hunter2hunter2 at https://ann:pw77@lims.example.org, password=opensesame",
        "cannot open /home/ann/trial/file.txt for P011",
        "ValueError: could not convert 'Mrs Smith' in 'systolic'",
        "TypeError: Could not convert ['Ann SmithBo Smi",
        "AttributeError: 'float' object has no attribute 'age'",
    ]
    write(failing / "log", "\n".join(log))
    failure = Failure(
        "total", [], Cause("error", "It ended with exit status 1: P007,drug,61,151.2"), [failing / "log"]
    )
    told = describe_failures([failure], Stored.read(failing, load_catalog()).workflow)
    assert not re.search(r"read7|ACGT|P0|151|hunter|pw77|sesame|home/ann|Smith", told)
    assert "'float' object has no attribute 'age'" in told
    assert "file.txt for A999" in told and "could not convert 'AAA AAAAA' in 'systolic'" in told
