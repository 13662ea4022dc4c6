"""Faults of tables of subjects, each beside its healthy twin."""

import pytest

from agentflow.runtime.errors import DataError, Misfit
from agentflow.runtime.matrices import require_matrix
from agentflow.runtime.tables import read_table
from helpers import compile_plan, content, stops
from simulate import write, write_rows


def test_repeated_subjects_and_unclear_codes(tmp_path):
    rows = [
        [
            f"TCGA-AB-{n:04}-01A",
            n + 1,
            n % 2,
            "ab"[n // 2 % 2],
            ["Male", "male", "female"][n % 3],
            n % 3,
            n * 1.5,
        ]
        for n in range(40)
    ]
    again = [[row[0].replace("01A", "11A"), *row[1:6], 0.25] for row in rows[:10]]
    write_rows(
        tmp_path / "t.csv", [["sample", "time", "dead", "arm", "sex", "code", "marker"], *rows, *again]
    )
    base = {"time": "time", "event": "dead", "event_values": [1]}
    tools = {
        "agree": ("kaplan_meier", base | {"group": "arm"}),
        "differ": ("two_group_test", {"measures": ["marker"], "group": "arm"}),
        "spelling": ("kaplan_meier", base | {"group": "sex"}),
        "third": ("kaplan_meier", base | {"event": "code"}),
    }
    steps = [
        {"id": name, "tool": tool, "inputs": {"table": "t"}, "params": params}
        for name, (tool, params) in tools.items()
    ]
    project = compile_plan(tmp_path, {"inputs": {"t": "t.csv"}, "steps": steps}).project
    message = stops(project)
    assert all(
        cause in message
        for cause in ("needs independent rows", "both 'Male' and 'male'", "also holds '0', '2'")
    )
    marks = {name: content(project / f"logs/{name}.log") for name in ("differ", "spelling", "third")}
    assert "STOP: " in marks["differ"] and "MISFIT: " in marks["spelling"] and "MISFIT: " in marks["third"]
    assert "50 rows come from 40 subjects" in content(project / "results/agree/findings.json")


def test_odd_numbers_are_not_taken_at_face_value(tmp_path):
    write_rows(
        tmp_path / "t.csv", [["id", "crp"], *([f"s{n}", "<0.5" if n == 3 else n + 0.5] for n in range(20))]
    )
    params = {"title": "T", "query": "SELECT max(crp) FROM t"}
    step = {"id": "q", "tool": "sql", "inputs": {"t": "t"}, "params": params}
    message = stops(compile_plan(tmp_path, {"inputs": {"t": "t.csv"}, "steps": [step]}).project)
    assert "'<0.5' is not a number" in message


def test_a_cell_that_could_be_recoded_is_a_misfit_and_an_ambiguous_one_is_not(tmp_path):
    write(tmp_path / "t.tsv", "id\tcrp\tcells\na\t<5\t1,234\nb\t7\t455\n")
    table = read_table(tmp_path / "t.tsv")
    with pytest.raises(Misfit, match="line 2, column 'crp': '<5' is not a number"):
        table.numbers("crp")
    with pytest.raises(DataError, match="can mean") as ambiguous:
        table.numbers("cells")
    assert not isinstance(ambiguous.value, Misfit)


@pytest.mark.fault("inestimable-design")
def test_a_cox_model_names_only_the_confounded_columns(tmp_path):
    rows = [[n % 17 + 1, n % 3 // 2, ["open", "robot"][n % 2], "NS"[n % 2], 40 + n % 23] for n in range(60)]
    write_rows(tmp_path / "t.csv", [["time", "dead", "surgery", "site", "age"], *rows])
    params = {"time": "time", "event": "dead", "event_values": [1], "covariates": ["surgery", "age", "site"]}
    step = {"id": "fit", "tool": "cox", "inputs": {"table": "t"}, "params": params}
    message = stops(compile_plan(tmp_path, {"inputs": {"t": "t.csv"}, "steps": [step]}).project)
    assert "The effects of surgery, site cannot be told apart" in message


def test_codes_that_look_like_amounts_stay_apart(tmp_path):
    write(tmp_path / "t.csv", "icd9,well,age_at_diagnosis,code\n250.10,1E3,45.10,1.0\n250.1,2E5,45.1,0.0\n")
    table = read_table(tmp_path / "t.csv")
    assert list(map(table.type_of, table.header)) == ["text", "text", "number", "integer"]


@pytest.mark.parametrize(
    ("text", "features"),
    [
        ("S1,S2,gene\n50,7,TP53\n9,0,MYC\n", ["TP53", "MYC"]),
        (",S1,S2,symbol\n7157,50,7,TP53\n4609,9,0,MYC\n", ["7157", "4609"]),
        ("entrez,S1,S2,symbol\n7157,50,7,TP53\n4609,9,0,MYC\n", ["7157", "4609"]),
    ],
)
def test_a_matrix_with_its_names_last_keeps_its_first_sample(tmp_path, text, features):
    write(tmp_path / "t.csv", text)
    matrix = require_matrix(read_table(tmp_path / "t.csv"))
    assert (matrix.features, matrix.values) == (features, {"S1": [50, 9], "S2": [7, 0]})
