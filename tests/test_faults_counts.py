"""Faults of count matrices and designs that planning can see, each beside its healthy twin."""

import sys

import numpy as np
import pytest

import agentflow
from agentflow.runtime.counts import why_not_counts
from agentflow.runtime.gene_names import rewritten_rows
from agentflow.runtime.matrices import Matrix, require_matrix
from agentflow.runtime.tables import read_table
from counts import comparisons, samples_of, simulate_counts, write_case, write_columns
from helpers import call, compile_plan, edit, plan_question, settings_of
from simulate import write

COUNTS = simulate_counts(0, 3, genes=200)
SYMBOLS = [f"GENE{number}" for number in range(200)]
DAMAGED = ["1-Mar", "1-Mar", "2-Sep", "44621", *SYMBOLS[4:]]
ENSEMBL = [f"ENSG{number:011}" for number in range(200)]


def refusal(folder, plan):
    with pytest.raises(agentflow.Refused) as refused:
        compile_plan(folder, plan)
    assert {fault.code for fault in refused.value.diagnostics} == {"bad-input"}
    assert not (folder / "out").exists()
    return str(refused.value)


@pytest.mark.fault("sample-order", "odd-sample-names", "ids-as-numbers")
@pytest.mark.parametrize(
    ("in_counts", "in_sheet", "cause"),
    [
        ("S1 S2 S3 S4 S5 S6", "S1 S2 S3 S4 S5 S7", "Only in the count table: S6."),
        ("S1 S2 S3 S4 S5 S6", "T1 T2 T3 T4 T5 T6", "do not match"),
        ("a.1 a.1.1 X1a b c d", "a-1 a.1 1a b c d", "do not match"),
        ("a_1 a.1 1a b c d", "a-1 a.1 1a b c d", "Only in m_sheet.csv: a-1."),
        ("001 01 NA 1e3 x y", "1 1 NA 1000 x y", "Only in the count table: 001, 01, 1e3."),
    ],
)
def test_samples_that_do_not_match(tmp_path, in_counts, in_sheet, cause):
    write_case(tmp_path, "m", COUNTS, in_counts.split(), sheet={"sample": in_sheet.split()})
    assert cause in refusal(tmp_path, comparisons(m={}))


@pytest.mark.fault("inestimable-design")
@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        ({"batch": "aaabbb"}, "cannot be told apart"),
        ({"donor": "aabccd"}, "cannot be told apart"),
        ({"dose": [0.5, 0.5, 0.5, 2.5, 2.5, 2.5]}, "cannot be told apart"),
        ({"donor": "abcabc", "day": "xyzyzx"}, "6 samples are too few"),
        ({"genotype": ["WT"] * 5 + ["KO"]}, "'KO' has only one sample"),
        ({"batch": ["a", "b", "", "a", "b", "b"]}, "S3 lacks a value for batch"),
    ],
)
def test_designs_that_cannot_be_estimated(tmp_path, sheet, cause):
    write_case(tmp_path, "m", COUNTS, sheet=sheet)
    covariates = [name for name in sheet if name != "genotype"]
    assert cause in refusal(tmp_path, comparisons(m={"covariates": covariates}))


def test_numbered_blocks_are_not_taken_for_amounts(tmp_path):
    write_case(tmp_path, "m", simulate_counts(0, 10, genes=200), sheet={"twin": [*range(1, 11)] * 2})
    assert "twin looks like numbered blocks" in refusal(tmp_path, comparisons(m={"covariates": ["twin"]}))


def test_every_contrast_is_checked(tmp_path):
    write_case(tmp_path, "m", COUNTS, sheet={"genotype": ["WT", "WT", "WT", "KO", "KO", "het"]})
    plan = comparisons(m={})
    plan["steps"][0]["each"] = {"ko": {"level": "KO"}, "het": {"level": "het"}}
    assert "'het' has only one sample" in refusal(tmp_path, plan)


@pytest.mark.fault("inestimable-design")
@pytest.mark.twin("inestimable-design")
def test_confounding_is_refused_before_reads_are_aligned(example):
    folder = example("rnaseq").parent
    question = (folder / "question.txt").read_text()
    sheet = {"sample": [f"s{n + 1}" for n in range(6)], "condition": ["control", "heat"] * 3}
    write_columns(folder / "data/samples.tsv", sheet | {"batch": "ababab"})
    with pytest.raises(agentflow.Refused, match="cannot be told apart"):
        plan_question(folder, question, set={"covariates": "batch"})
    write_columns(folder / "data/samples.tsv", sheet | {"batch": "aabbab"})
    assert settings_of(plan_question(folder, question, set={"covariates": "batch"}))["covariates"] == [
        "batch"
    ]


def test_checking_a_design_loads_no_data_frame_library(example):
    script = "import agentflow, sys; agentflow.plan(sys.argv[1], output='out'); print(*sys.modules)"
    question = example("count-matrix")
    loaded = set(call(sys.executable, "-c", script, question, cwd=question.parent).stdout.split())
    assert "agentflow.runtime.terms" in loaded and not loaded & {"pandas", "scipy"}


@pytest.mark.fault("reversed-fold-change")
@pytest.mark.twin("reversed-fold-change")
def test_the_baseline_is_never_taken_from_the_alphabet(tmp_path):
    question = "Which genes are differentially expressed? See m.tsv and m_sheet.csv."
    write_case(tmp_path, "m", COUNTS, sheet={"genotype": ["liver"] * 3 + ["brain"] * 3})
    with pytest.raises(agentflow.DecisionNeeded, match="Which condition is the baseline"):
        plan_question(tmp_path, question)
    write_case(tmp_path, "m", COUNTS)
    settings = settings_of(plan_question(tmp_path, question))
    assert (settings["level"], settings["baseline"]) == ("KO", "WT")


@pytest.mark.fault("date-gene-names")
@pytest.mark.parametrize("tool", ["deseq2", "two_group_test"])
def test_dates_are_listed_when_planning(tmp_path, tool):
    write_case(tmp_path, "m", COUNTS, genes={"gene": DAMAGED})
    plan = comparisons(m={})
    if tool == "two_group_test":
        inputs = {"table": "m", "groups": "m_sheet"}
        plan["steps"] = [{"id": "t", "tool": tool, "inputs": inputs, "params": {"group": "genotype"}}]
    assert "'1-Mar', '1-Mar', '2-Sep', '44621'" in refusal(tmp_path, plan)


@pytest.mark.fault("date-gene-names")
def test_the_forms_that_dates_take():
    forms = "Mar-01|Sep-15|01-DEC|2022-03-01 00:00:00|3/1/2022|01.03.2022|01. Mrz|1-mars|02-sept.|set-02|1-dic|3月1日"
    for name in [*forms.split("|"), "X1.Mar.1", "2.31E+13", "44621"]:
        assert rewritten_rows(["TP53", name, "ACTB"]) == [1], name


@pytest.mark.twin("date-gene-names")
def test_names_that_only_resemble_dates():
    symbols = "MARCH1 SEPT2 DEC1 MARC1 Sept7 Oct-4 sep-1 set-16 mei-41 7SK 2310009E13Rik 1.1.1.1"
    entrez = [str(number) for number in range(44600, 44700)]
    mixed = [*SYMBOLS, "44621", "7157", "100287102"]
    days = [f"2022-03-{day:02}" for day in range(1, 20)]
    assert [rewritten_rows(names) for names in (symbols.split(), entrez, mixed, days)] == [[]] * 4


@pytest.mark.fault("date-gene-names")
@pytest.mark.parametrize("header", ["id symbol a b", "symbol id a b", "symbol a b id", "symbol GeneID a b"])
def test_dates_give_way_to_stable_ids(tmp_path, header):
    columns = {"id": ENSEMBL, "GeneID": [str(n + 50) for n in range(200)], "symbol": DAMAGED}
    columns |= {"a": COUNTS[:, 0], "b": COUNTS[:, 1]}
    write_columns(tmp_path / "m.tsv", {name: columns[name] for name in header.split()})
    matrix = require_matrix(read_table(tmp_path / "m.tsv"))
    ids = columns["GeneID" if "GeneID" in header else "id"]
    assert (matrix.symbols or matrix.features) == [*ids[:4], *SYMBOLS[4:]] and list(matrix.values) == [
        "a",
        "b",
    ]
    assert f"'2-Sep' is {ids[2]}" in matrix.notes[0]


@pytest.mark.fault("date-gene-names")
def test_row_numbers_are_no_stable_ids(tmp_path):
    write_case(tmp_path, "m", COUNTS, genes={"row": range(200), "symbol": DAMAGED})
    assert "into dates" in refusal(tmp_path, comparisons(m={}))


def why_not(values):
    columns = dict(enumerate(values.astype(float).T.tolist()))
    return why_not_counts(Matrix(["gene"] * len(values), None, columns, True, []))


@pytest.mark.fault("normalised-counts")
@pytest.mark.parametrize("size", [2, 6])
def test_rounding_does_not_hide_normalisation(size):
    counts = simulate_counts(1, size)
    shares = counts / counts.sum(axis=0)
    assert "one million" in why_not(shares * 1e6) and "one million" in why_not((shares * 1e6).round())
    for total in (5e4, 3.7e5, 2e7):
        assert "closer than counting allows" in why_not((shares * total).round())
    assert "logarithms" in why_not(np.log2(counts + 1).round())


@pytest.mark.fault("normalised-counts")
def test_calling_them_estimates_does_not_admit_normalised_values(tmp_path):
    write_case(tmp_path, "scaled", (COUNTS / COUNTS.sum(axis=0) * 5e5).round(2))
    write_case(tmp_path, "logged", np.log2(COUNTS + 1).round(2))
    message = refusal(tmp_path, comparisons(scaled={"estimated": True}, logged={"estimated": True}))
    assert "closer than counting allows" in message and "logarithms" in message


@pytest.mark.twin("normalised-counts")
def test_small_sparse_and_downsampled_counts_are_counts():
    rng = np.random.default_rng(2)
    for _ in range(100):
        genes, samples = rng.choice([10, 60, 500]), rng.choice([4, 6, 12])
        assert not why_not(
            rng.poisson(rng.uniform(0, rng.choice([0.5, 4, 12]), (genes, 1)), (genes, samples))
        )
    for total in (5000, 10**6):
        assert not why_not(np.array([rng.multinomial(total, column / column.sum()) for column in COUNTS.T]).T)


@pytest.mark.fault("spreadsheet-artefacts")
def test_a_ragged_row_is_named(tmp_path):
    write_case(tmp_path, "m", COUNTS)
    edit(tmp_path / "m_sheet.csv", "S4,KO", "S4,KO,late")
    assert "m_sheet.csv, line 5: 3 cells" in refusal(tmp_path, comparisons(m={}))


@pytest.mark.twin("spreadsheet-artefacts")
def test_quoted_commas_are_no_ragged_row(tmp_path):
    write(tmp_path / "s.csv", 'sample,remark\nS1,"late, thawed"\nS2,\n')
    table = read_table(tmp_path / "s.csv")
    assert table.rows == [["S1", "late, thawed"], ["S2", ""]] and not table.notes


@pytest.mark.fault("sample-order")
def test_two_columns_of_names_that_disagree(tmp_path):
    write_case(tmp_path, "m", COUNTS, sheet={"tube": samples_of(3)[::-1]})
    assert "Several columns" in refusal(tmp_path, comparisons(m={}))
