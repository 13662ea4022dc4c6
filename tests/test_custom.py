"""Custom steps: their contract, their test, their sandbox, and how a model writes and fixes them."""

import copy
import json
import os
import re

import pytest

import agentflow
from agentflow.runtime.custom_outputs import compare
from agentflow.runtime.errors import ScriptFault
from endpoint import Endpoint, reply
from helpers import (
    ROOT,
    assert_well_formed,
    cli,
    compile_plan,
    content,
    edit,
    need,
    rows_of,
    set_limits,
    snakemake,
    stops,
)
from simulate import write

MEANS = """\
table = read(inputs["people"]).dropna(subset=[params["column"]])
note(f"{len(table)} people have a value.")
means = table.groupby("arm")[params["column"]].agg(n="size", mean="mean")
write(means.reset_index(), outputs["means"])
"""
CONTRACT = {
    "purpose": "The mean of the column in each arm.",
    "params": {"column": {"type": "column", "doc": "The measure."}},
    "outputs": {
        "means": {
            "title": "Means",
            "columns": {"arm": "text", "n": "integer", "mean": "number"},
            "checks": [{"column": "mean", "min": 0, "complete": True}],
        }
    },
}
TEST = {
    "inputs": {"people": "arm\tsystolic\n01\t1\n01\t2\n01\t6\n2\t5\n2\tNA\n"},
    "expect": {"means": [{"arm": "2", "n": 1, "mean": 5}, {"arm": "01", "mean": 3}]},
}


def step(name="means", script=MEANS, **changes):
    custom = copy.deepcopy(CONTRACT | {"script": script, "test": TEST} | changes)
    wiring = {"inputs": {"people": "pressure"}, "params": {"column": "systolic"}}
    return {"id": name, "tool": "custom", **wiring, "custom": custom}


@pytest.fixture
def folder(example):
    return example("two-groups").parent


def project_of(folder, *steps, **options):
    return compile_plan(
        folder, {"inputs": {"pressure": "data/pressure.csv"}, "steps": list(steps)}, **options
    ).project


def verdict(project, name):
    return content(project / f"logs/{name}.log").splitlines()[-1]


def test_a_script_gets_a_clean_table_and_its_results_are_marked(folder):
    need("bwrap")
    data = folder / "data/pressure.csv"
    data.write_text(data.read_text().replace(",", ";").replace(".", ","), encoding="utf-16")
    query = {"title": "Highest", "query": "SELECT max(mean) AS top FROM m"}
    later = {"id": "top", "tool": "sql", "inputs": {"m": "means.means"}, "params": query}
    project = project_of(folder, step(author="some-model"), later)
    assert_well_formed(project)
    snakemake(project)
    assert [(row["arm"], row["n"]) for row in rows_of(project / "results/means/means.tsv")] == [
        ("drug", "29"),
        ("placebo", "30"),
    ]
    summary = content(project / "results/summary.md")
    assert (
        "### Means (from model-written code)" in summary
        and "### Highest (from model-written code)" in summary
    )
    assert "by some-model" in summary and "59 people have a value" in summary and "Rows read: 60" in summary
    assert "pandas" in json.loads(content(project / "results/provenance.json"))["versions"]["means"]


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({"script": "def ("}, "cannot be parsed"),
        ({"script": "import requests"}, "has no requests"),
        ({"language": "r", "script": "library(ggplot2)"}, "has no ggplot2"),
        ({"test": None}, "The test is missing"),
        ({"test": TEST | {"expect": {"means": [{}]}}}, "at least one value"),
        ({"test": TEST | {"expect": {"means": [{"arm": "2"}]}}}, "at least one number"),
        ({"test": TEST | {"expect": {"means": [{"median": 1}]}}}, "No output table has these columns"),
        ({"test": TEST | {"inputs": {}}}, "must give just these: people"),
        ({"packages": ["x\n  - pip: [evil]"]}, "no name of a conda-forge package"),
        ({"outputs": {"plot": {"kind": "figure", "title": "T"}}}, "A table is needed"),
    ],
)
def test_a_faulty_step_is_refused_before_anything_runs(folder, changes, fault):
    with pytest.raises(agentflow.InvalidPlan, match=fault):
        project_of(folder, step(**changes))


def test_other_packages_need_consent_that_yes_does_not_give(folder):
    with pytest.raises(agentflow.ApprovalNeeded, match="--approve pingouin"):
        project_of(folder, step(packages=["pingouin"]), yes=True)
    assert not (folder / "out").exists()
    project = project_of(folder, step(packages=["pingouin"]), approve=["pingouin"])
    assert "  - pingouin\n" in content(project / "workflow/envs/custom_python_means.yaml")
    agentflow.compile(project / "plan.yaml")


def escape_attempts(folder, port):
    """A script that notes each thing that it can do and should not."""
    return f"""\
import os, socket
def attempt(name, action):
    try:
        action()
        note("ESCAPED " + name)
    except (OSError, KeyError):
        note("blocked " + name)
attempt("planted", lambda: open({str(folder / "data/planted.txt")!r}).read())
attempt("home", lambda: open({str(folder / "home/planted.txt")!r}).read())
attempt("input", lambda: open(inputs["people"], "a").write("x"))
attempt("original", lambda: open({str(folder / "data/pressure.csv")!r}, "a").write("x"))
attempt("project", lambda: open({str(folder / "out/workflow/Snakefile")!r}, "a").write("x"))
attempt("software", lambda: open(os.path.dirname(os.__file__) + "/planted", "w"))
attempt("network", lambda: socket.create_connection(("127.0.0.1", {port}), 2))
attempt("secret", lambda: os.environ["LAB_TOKEN"])
environments = [f"/proc/{{pid}}/environ" for pid in os.listdir("/proc") if pid.isdigit()]
attempt("parents", lambda: {{b"LAB_TOKEN" in open(path, "rb").read(): 1 for path in environments}}[True])
{MEANS}"""


def assert_confined(folder, run):
    write(folder / "data/planted.txt", "private")
    write(folder / "home/planted.txt", "private")
    before = content(folder / "data/pressure.csv")
    with Endpoint() as server:
        project = project_of(folder, step(script=escape_attempts(folder, server.server_port)))
        run(project, os.environ | {"LAB_TOKEN": "private", "HOME": str(folder / "home")})
        server.shutdown()
    summary = content(project / "results/summary.md")
    assert "ESCAPED" not in summary and summary.count("- blocked ") == 9
    assert content(folder / "data/pressure.csv") == before


def test_bubblewrap_shuts_a_script_in_under_plain_snakemake(folder):
    need("bwrap")
    assert_confined(folder, lambda project, environment: snakemake(project, env=environment))


def without_bubblewrap(project):
    edit(project / "workflow/scripts/agentflow_runtime/sandbox.py", 'which("bwrap"', 'which("absent"')


@pytest.mark.slow
def test_apptainer_shuts_a_script_in_where_there_is_no_bubblewrap(folder):
    need("apptainer")

    def run(project, environment):
        without_bubblewrap(project)
        # Root has too few capabilities on the test machines to do without a user namespace.
        snakemake(project, env=environment | {"APPTAINER_USERNS": "1"})

    assert_confined(folder, run)


def test_with_no_sandbox_a_script_runs_only_once_approved_by_its_hash(folder, tmp_path):
    project = project_of(folder, step(script=f"open({str(folder / 'ran')!r}, 'w')\n{MEANS}"))
    without_bubblewrap(project)
    environment = os.environ | {"AGENTFLOW_HOME": str(tmp_path / "home"), "PATH": os.defpath}
    snakemake(project, env=environment, expect=1)
    message = cli("run", project, "--yes", "--approve", "0" * 20, env=environment, expect=3).stderr
    assert "read the script" in message and not (folder / "ran").exists()

    cli("run", project, "--approve", re.search(r"--approve (\w+)", message)[1], env=environment)
    assert (folder / "ran").exists() and "ran with no sandbox" in content(project / "results/summary.md")
    edit(project / "workflow/scripts/custom/means.py", "note(", "print(")
    assert "read the script" in cli("run", project, env=environment, expect=3).stderr


def test_scripts_that_run_away_or_write_nonsense_are_stopped(folder):
    need("bwrap")
    planted = folder / "planted.tsv"
    write(planted, "arm\tn\tmean\n01\t3\t3\n2\t1\t5\n")
    on_real_data = "\nif len(table) > 9: "
    scripts = {
        "loop": ("while True: pass", "minutes of CPU time"),
        "hoard": ("x = b'x' * 900_000_000\nwhile True: pass", "600 MB of memory"),
        "fork": (
            "import os, time\n[os.fork() or time.sleep(99) for _ in range(12)]\ntime.sleep(99)",
            "8 processes",
        ),
        "sleep": ("import time; time.sleep(999)", "used no CPU"),
        "link": (f"import os; os.symlink({str(planted)!r}, outputs['means'])", "wrote no file"),
        "forge": ("print('STOP: bad data'); raise SystemExit(3)", "exit status 3"),
        "wrong": (MEANS.replace('mean="mean"', 'mean="median"'), "nearest has mean = 2.0"),
        "negative": (
            f"{MEANS}{on_real_data}write(means.assign(mean=-1).reset_index(), outputs['means'])",
            "below 0",
        ),
        "empty": (f"{MEANS}{on_real_data}write(means[:0].reset_index(), outputs['means'])", "has no rows"),
    }
    project = project_of(folder, *(step(name, script) for name, (script, _) in scripts.items()))
    set_limits(project, script_cpu_minutes=0.15, script_mem_mb=600, script_processes=8, idle_minutes=0.06)
    snakemake(project, expect=1)
    for name, (script, expected) in scripts.items():
        said = verdict(project, name if on_real_data in script else f"{name}__test")
        assert said.startswith("SCRIPT FAILED: ") and expected in said, name
    assert not list(project.glob("results/*/means.tsv"))
    assert "--approve" not in cli("repair", project, expect=1).stderr


def test_reads_and_sequences_reach_a_script_by_sample(example):
    need("bwrap")
    script = """\
import pysam
reads = sum(1 for path in inputs["reads"] for _ in pysam.FastxFile(path))
contigs = open(inputs["genome"]).read().count(">")
open(outputs["counts"], "w").write(f"reads\\tcontigs\\n{reads}\\t{contigs}\\n")
"""
    test = {
        "inputs": {"reads": "@a\nAC\n+\nII\n", "genome": ">a\nAC\n"},
        "expect": {"counts": [{"reads": 1}]},
    }
    outputs = {"counts": {"title": "Counts", "columns": {"reads": "integer", "contigs": "integer"}}}
    custom = {"purpose": "Count.", "outputs": outputs, "script": script, "test": test}
    query = {"title": "All", "query": "SELECT sum(reads) AS reads, max(contigs) AS contigs FROM c"}
    steps = [
        {"id": "count", "tool": "custom", "inputs": {"reads": "reads", "genome": "genome"}, "custom": custom},
        {"id": "total", "tool": "sql", "inputs": {"c": "count.counts"}, "params": query},
    ]
    inputs = {"reads": "data/reads/m*", "genome": "data/genome.fa"}
    project = compile_plan(example("variants").parent, {"inputs": inputs, "steps": steps}).project
    agentflow.run(project)
    assert rows_of(project / "results/total/result.tsv") == [{"reads": "4800", "contigs": "2"}]


@pytest.mark.slow
@pytest.mark.xdist_group("conda")
def test_python_and_r_run_in_their_own_environments(folder):
    script = """\
table <- read(inputs$people)
table <- table[!is.na(table[[params$column]]), ]
means <- tapply(table[[params$column]], table$arm, mean)
write(data.frame(arm = names(means), n = as.vector(base::table(table$arm)), mean = means), outputs$means)
png(outputs$plot); MASS::truehist(table[[params$column]], nbins = 3); dev.off()
note(paste("home", dir.exists("/root/.ssh") || file.exists("/etc/passwd")))
"""
    outputs = CONTRACT["outputs"] | {"plot": {"kind": "figure", "title": "Spread"}}
    steps = step("in_r", script, language="r", outputs=outputs), step("in_python")
    project = agentflow.run(project_of(folder, *steps, software="conda")).project
    in_r, in_python = (rows_of(project / f"results/{name}/means.tsv") for name in ("in_r", "in_python"))
    assert [float(row["mean"]) for row in in_r] == pytest.approx([float(row["mean"]) for row in in_python])
    assert re.search(r"home FALSE(?s:.*)Rscript 4\.5", content(project / "results/summary.md"))

    # Nothing of a script runs if a later line cannot be parsed.
    write(project / "workflow/scripts/custom/in_r.R", 'cat("began")\nif (')
    assert "unexpected end of input" in cli("run", project, expect=1).stderr
    assert "began" not in content(project / "logs/in_r__test.log").replace('cat("began")', "")


def proposal(**changes):
    planned = step() | {"custom": CONTRACT | changes}
    return reply({"steps": [planned], "answers": [{"request": "the means", "by": ["means.means"]}]})


def asked(endpoint, number):
    return "\n".join(message["content"] for message in endpoint.requests[number]["messages"])


def run_question(folder, **options):
    return agentflow.run(folder / "question.txt", output=folder / "out", software="host", **options)


def test_a_model_fixes_the_script_then_the_test_whose_writer_never_sees_the_code(folder, endpoint):
    need("bwrap")
    wrong_test = TEST | {"expect": {"means": [{"arm": "2", "mean": 2.5}, {"arm": "01"}]}}
    endpoint.queue[:] = [
        proposal(),
        reply({"script": "def ("}),
        reply({"script": MEANS.replace("groupby", "group_by")}),
        reply(wrong_test),
        reply({"fault": "script", "reason": "A misspelt method.", "script": MEANS}),
        reply({"fault": "test", "reason": "It counts NA as zero; the mean is 5.0."}),
        reply(TEST | {"expect": {"means": [{"arm": "2", "n": 1}, {"arm": "01"}]}}),
        reply(TEST),
    ]
    result = run_question(folder)
    assert [item.kind for item in result.repairs] == ["script", "script"]
    assert "cannot be parsed" in asked(endpoint, 2) and "group_by" in asked(endpoint, 4)
    for number in (3, 6):
        assert CONTRACT["purpose"] in asked(endpoint, number) and "reset_index" not in asked(endpoint, number)
    assert "counts NA as zero" in asked(endpoint, 6) and "5.0" not in asked(endpoint, 6)
    assert "must still expect means.mean" in asked(endpoint, 7)
    assert "A misspelt method" in content(result.summary) and "model-written code (by mock)" in content(
        result.summary
    )

    replayed = agentflow.run(
        folder / "question.txt", output=folder / "again", software="host", replay=result.project
    )
    assert len(endpoint.requests) == 8
    assert content(replayed.project / "results/means/means.tsv") == content(
        result.project / "results/means/means.tsv"
    )


def test_four_fixes_are_the_most_and_the_model_sees_no_row(folder, endpoint):
    need("bwrap")
    scripts = [
        f"{MEANS}if len(table) > 9: print(table.to_string()); float(table.patient[{n}])" for n in range(6)
    ]
    fixes = [
        reply({"fault": "script", "reason": f"Try {n}.", "script": text}) for n, text in enumerate(scripts)
    ]
    endpoint.queue[:] = [proposal(), reply({"script": scripts[0]}), reply(TEST), *fixes[1:]]
    codes = []
    for _ in range(4):  # The test passes before and after, so each fix needs consent.
        with pytest.raises(agentflow.ApprovalNeeded, match="the test cannot vouch") as needed:
            run_question(folder, approve=codes)
        codes = needed.value.codes
    with pytest.raises(agentflow.AgentflowError, match=r"(?s)Try 4\..*4 fixes have not mended means"):
        run_question(folder, approve=codes)
    assert len(endpoint.requests) == 7 and "ValueError" in asked(endpoint, 6)
    assert not re.search(r"P0\d\d|1[2-5]\d\.\d", json.dumps(endpoint.requests))


def test_a_models_own_plan_script_and_test_give_the_reference_answer(tmp_path):
    need("bwrap")
    saved = ROOT / "tests/replies/meta-analysis"
    result = agentflow.run(saved / "question.txt", output=tmp_path / "out", software="host", replay=saved)
    assert "| 12 | 0.5545 | 0.4013 | 0.7661 | 0.2301 | 47.52 |" in content(result.summary)


def test_a_persons_edit_to_a_models_script_is_not_undone_unasked(folder, endpoint):
    need("bwrap")
    undo = reply({"fault": "script", "reason": "The purpose has no filter.", "script": MEANS})
    endpoint.queue[:] = [proposal(), reply({"script": MEANS}), reply(TEST), undo]
    project = agentflow.plan(folder / "question.txt", output=folder / "out", software="host").project
    edit(project / "plan.yaml", "table.groupby", "table[table.age > 50].groupby")
    agentflow.compile(project / "plan.yaml")
    with pytest.raises(agentflow.ApprovalNeeded, match="a person wrote or edited"):
        agentflow.run(project)


def test_a_test_keeps_the_values_that_it_was_worked_out_for(folder, endpoint):
    need("bwrap")
    endpoint.queue[:] = [proposal(), reply({"script": MEANS}), reply(TEST)]
    project = agentflow.plan(folder / "question.txt", output=folder / "out", software="host").project
    agentflow.compile(project / "plan.yaml", set={"column": "age"})
    assert "60 people have a value" in content(agentflow.run(project).summary)


def test_a_scripts_refusal_is_final_whatever_its_words(folder, endpoint):
    need("bwrap")
    project = project_of(
        folder, step(script=f"{MEANS}if len(table) > 9: refuse('Cannot allocate 3 to an arm.')")
    )
    assert "Cannot allocate 3 to an arm." in stops(project)
    assert not endpoint.requests and not (project / "repairs.json").exists()


def test_values_pass_through_a_script_unchanged(tmp_path):
    need("bwrap")
    text = "icd\tsite\tcount\n038.9\t1\t9007199254740993\n250.10\tNA\t2\n250.1\t2\t3\n"
    write(tmp_path / "t.tsv", text)
    custom = {
        "purpose": "Copy.",
        "outputs": {"same": {"title": "T", "columns": {"icd": "text", "site": "text", "count": "integer"}}},
        "script": "write(read(inputs['t']), outputs['same'])",
        "test": {"inputs": {"t": "icd\tsite\tcount\na\tb\t1\n"}, "expect": {"same": [{"count": 1}]}},
    }
    copying = {"id": "copy", "tool": "custom", "inputs": {"t": "t"}, "custom": custom}
    project = agentflow.run(
        compile_plan(tmp_path, {"inputs": {"t": "t.tsv"}, "steps": [copying]}).project
    ).project
    assert content(project / "results/copy/same.tsv") == text


def test_a_small_expected_number_is_held_to_its_digits():
    compare("result", [{"p": 1e-9}], [{"p": "0"}])
    with pytest.raises(ScriptFault, match="nearest has p = 9e-08"):
        compare("result", [{"p": 9e-8}], [{"p": "1e-12"}])


def test_approving_a_package_does_not_plan_again(folder, endpoint):
    endpoint.queue[:] = [proposal(packages=["pingouin"]), reply({"script": MEANS}), reply(TEST)]
    command = ["plan", folder / "question.txt", "-o", folder / "out", "--json"]
    assert json.loads(cli(*command, "--yes", expect=3).stdout)["approve"] == ["pingouin"]
    cli(*command, "--approve", "pingouin")
    assert len(endpoint.requests) == 3
