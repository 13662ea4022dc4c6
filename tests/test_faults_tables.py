"""Faults of tables, count matrices and designs, each beside its healthy twin."""

from helpers import compile_plan, content, stops
from simulate import write_rows


def test_designs_that_cannot_be_estimated(example):
    folder = example("count-matrix").parent
    sheet = [[f"S{n}", "KO" if n % 2 == 0 else "WT", "xy"[n % 2]] for n in range(1, 13)]
    write_rows(folder / "confounded.csv", [["sample", "genotype", "batch"], *sheet])
    write_rows(folder / "short.csv", [["sample", "genotype", "batch"], *sheet[1:]])
    params = {"factor": "genotype", "level": "KO", "baseline": "WT", "covariates": ["batch"]}
    steps = [
        {"id": name, "tool": "deseq2", "inputs": {"counts": "counts", "samples": name}, "params": params}
        for name in ("confounded", "short")
    ]
    inputs = {"counts": "data/counts.tsv", "confounded": "confounded.csv", "short": "short.csv"}
    message = stops(compile_plan(folder, {"inputs": inputs, "steps": steps}).project)
    assert "cannot be told apart" in message and "Only in the count table: S1." in message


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
        cause in message for cause in ("needs independent rows", "both 'Male' and 'male'", "also holds 0, 2")
    )
    assert "50 rows come from 40 subjects" in content(project / "results/agree/findings.json")


def test_numbered_blocks_and_odd_numbers_are_not_taken_at_face_value(tmp_path):
    sheet = [[f"s{n}", "ab"[n % 2], 1 + n // 2, "<0.5" if n == 3 else n + 0.5] for n in range(20)]
    write_rows(tmp_path / "sheet.csv", [["sample", "kind", "twin", "crp"], *sheet])
    write_rows(
        tmp_path / "m.csv",
        [["gene", *(row[0] for row in sheet)], *([f"g{n}", *range(n, n + 20)] for n in range(9))],
    )
    params = {"factor": "kind", "level": "b", "baseline": "a", "covariates": ["twin"]}
    steps = [
        {"id": "de", "tool": "deseq2", "inputs": {"counts": "m", "samples": "sheet"}, "params": params},
        {
            "id": "q",
            "tool": "sql",
            "inputs": {"t": "sheet"},
            "params": {"title": "T", "query": "SELECT max(crp) FROM t"},
        },
    ]
    message = stops(
        compile_plan(tmp_path, {"inputs": {"m": "m.csv", "sheet": "sheet.csv"}, "steps": steps}).project
    )
    assert "twin looks like numbered blocks" in message and "'<0.5' is not a number" in message
