"""Faults that only the fit of a count matrix shows, and those that a job mends by rule."""

import json
import runpy

import numpy as np
import pandas as pd
import pytest

from agentflow.runtime.count_design import Design
from agentflow.runtime.errors import BadOutput
from agentflow.runtime.suspects import doubts_about
from counts import PLANTED, comparisons, conditions_of, samples_of, simulate_counts, write_case, write_columns
from helpers import ROOT, compile_plan, content, rows_of, stops

ODD_NAMES = ["a-1", "a.1", "1a", "001", "01", "NA", "1e3", "1"]
LAYOUTS = {
    "plain": lambda size: None,
    "paired": lambda size: [*range(size)] * 2,
    "batch": lambda size: [0, 1] * size,
}


def design_of(conditions, covariates=None, unused=None):
    return Design(
        samples_of(len(conditions) // 2), conditions, "KO", "WT", covariates or {}, unused or {}, []
    )


def doubts(counts, conditions, blocks=None, is_modelled=True):
    column = {"block": list(map(str, blocks))} if blocks else {}
    design = design_of(conditions, column) if is_modelled else design_of(conditions, unused=column)
    logs = np.log(counts[counts.all(axis=1)])
    factors = np.exp(np.median(logs - logs.mean(axis=1, keepdims=True), axis=0))
    return " ".join(doubts_about(counts / factors, design))


@pytest.mark.fault("swapped-sample")
@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("size", [3, 4, 6])
def test_exchanged_and_failed_samples_are_named(size, layout):
    blocks = LAYOUTS[layout](size)
    counts = simulate_counts(size, size, blocks=blocks)
    order = np.arange(2 * size)
    order[[1, -1]] = order[[-1, 1]]
    found = doubts(counts[:, order], conditions_of(size), blocks)
    assert "S2 is labelled 'WT' but looks like 'KO'" in found and f"S{2 * size} is labelled 'KO'" in found
    labels = conditions_of(size)
    labels[0], labels[size] = "KO", "WT"
    found = doubts(counts, labels, blocks)
    assert "S1 is labelled 'KO'" in found and f"S{size + 1} is labelled 'WT'" in found
    counts[:, 2] = np.random.default_rng(0).binomial(counts[:, 2], 0.002)
    assert "S3 is unlike every other sample" in doubts(counts, conditions_of(size), blocks)


@pytest.mark.fault("swapped-sample")
def test_several_exchanges_in_a_cohort():
    labels = conditions_of(20)
    labels[:2], labels[-2:] = labels[-2:], labels[:2]
    found = doubts(simulate_counts(0, 20), labels)
    assert found.count("is labelled") == 4 and all(f"S{n} is" in found for n in (1, 2, 39, 40))


@pytest.mark.twin("swapped-sample")
@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("size", [2, 3, 4, 6])
def test_sound_samples_raise_no_doubt(size, layout):
    blocks = LAYOUTS[layout](size)
    for seed, fold in enumerate([1, 1.4, 4]):
        counts = simulate_counts(seed, size, fold, blocks)
        assert not doubts(counts, conditions_of(size), blocks)
        assert not doubts(counts, conditions_of(size), blocks, is_modelled=False)


@pytest.mark.fault("reversed-fold-change")
@pytest.mark.twin("reversed-fold-change")
def test_signs_are_checked_within_batches():
    check = runpy.run_path(ROOT / "rule_templates/tools/expression/deseq2/deseq2.py")["check_results"]
    design = design_of(conditions_of(4), {"batch": list("aaababbb")})
    # Twice as high in KO within each batch, yet lower on average, as most KO samples are in the low batch.
    normalised = pd.DataFrame([[1000, 1000, 1000, 10, 2000, 20, 20, 20]])
    results = pd.DataFrame({"log2_fold_change": [1.0], "p_value": [1e-9], "direction": ["up"]})
    check(results, normalised, design)
    with pytest.raises(BadOutput, match="look reversed"):
        check(results.assign(log2_fold_change=-1.0), normalised, design)
    with pytest.raises(BadOutput, match="no estimate"):
        check(results.assign(p_value=np.nan), normalised, design)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """One run of many cases, of which some stop: the project, and the message."""
    folder = tmp_path_factory.mktemp("samples")
    counts, ids = simulate_counts(0, 4, genes=400), [f"ENSG{number:011}" for number in range(400)]
    symbols = ["MARCH1", "SEPT2", "DEC1", *(f"GENE{number}" for number in range(3, 400))]
    pairs = {"donor": "abcdabcd"}
    write_case(folder, "clean", counts, genes={"gene": symbols}, sheet=pairs)
    # The same data, with all that can be mended by rule.
    write_case(
        folder, "messy", counts, ODD_NAMES, {"gene": ["1-Mar", "2-Sep", "44896", *symbols[3:]], "id": ids}
    )
    sheet = {
        "sample": ODD_NAMES,
        "genotype": conditions_of(4),
        **pairs,
        "batch": "xxyyxxyy",
        "remark": "-" * 8,
    }
    write_columns(
        folder / "messy_sheet.csv", {name: [*cells[3:], *cells[:3]] for name, cells in sheet.items()}
    )
    text = (folder / "messy_sheet.csv").read_text().replace(",-\n", "\n", 1).replace("\n", "\r\n")
    (folder / "messy_sheet.csv").write_text(text, encoding="utf-8-sig", newline="")
    for name in ("swapped", "accepted"):
        write_case(folder, name, counts[:, [0, 1, 2, 4, 3, 5, 6, 7]])
    many = simulate_counts(0, 4, genes=6000)
    write_case(folder, "late", many, genes={"gene": [*(f"GENE{number}" for number in range(5999)), "Sep-02"]})
    plan = comparisons(
        clean={"covariates": ["donor"]},
        messy={"covariates": ["batch", "donor"]},
        swapped={},
        accepted={"accept_samples": True},
        late={},
    )
    project = compile_plan(folder, plan).project
    return project, stops(project)


def findings_of(run, case):
    return json.loads(content(run[0] / f"results/de_{case}/findings.json"))


def results_of(run, case):
    return rows_of(run[0] / f"results/de_{case}/all_genes.tsv")


@pytest.mark.twin(
    "sample-order", "reversed-fold-change", "date-gene-names", "normalised-counts", "swapped-sample"
)
@pytest.mark.twin("inestimable-design", "spreadsheet-artefacts")
def test_a_sound_case_gives_the_planted_genes_and_no_remark(run):
    findings = findings_of(run, "clean")
    assert not findings["warnings"] and not findings["notes"]
    called = {row["gene_id"]: row["direction"] for row in results_of(run, "clean")}
    assert [called[name] for name in ("MARCH1", "SEPT2", "DEC1")] == ["up", "down", "up"]
    assert sum(called[f"GENE{n}"] == ("down" if n % 2 else "up") for n in range(3, PLANTED)) > 90


@pytest.mark.fault("sample-order", "date-gene-names", "inestimable-design", "spreadsheet-artefacts")
def test_what_is_mended_by_rule_changes_no_number_and_is_recorded(run):
    clean, messy = ([float(row["statistic"]) for row in results_of(run, case)] for case in ("clean", "messy"))
    assert messy == pytest.approx(clean, abs=1e-4)
    notes = " ".join(findings_of(run, "messy")["notes"])
    assert "'1-Mar' is ENSG00000000000" in notes and "batch follows from" in notes and "on line 2" in notes
    assert "ENSG00000000001" in {row["gene_id"] for row in results_of(run, "messy")}


@pytest.mark.fault("odd-sample-names", "ids-as-numbers")
@pytest.mark.twin("odd-sample-names", "ids-as-numbers")
def test_sample_names_stay_as_written(run):
    findings = findings_of(run, "messy")
    (libraries,) = (item for item in findings["items"] if item["name"] == "libraries")
    assert [tuple(row[:2]) for row in libraries["rows"]] == list(
        zip(ODD_NAMES, conditions_of(4), strict=True)
    )
    assert list(rows_of(run[0] / "results/de_messy/normalised_counts.tsv")[0]) == ["gene_id", *ODD_NAMES]
    assert not findings["warnings"] and "Sample names differ" not in str(findings["notes"])


@pytest.mark.fault("swapped-sample")
def test_a_swap_stops_until_the_user_accepts_the_labels(run):
    project, message = run
    doubt = "S4 is labelled 'WT' but looks like 'KO', S5 is labelled 'KO' but looks like 'WT'"
    assert doubt in message and "set accept_samples" in message
    assert not (project / "results/de_swapped/all_genes.tsv").exists()
    assert doubt in findings_of(run, "accepted")["warnings"][0]


@pytest.mark.fault("date-gene-names")
def test_a_date_beyond_the_sampled_part_stops_the_job(run):
    assert "into dates or numbers: 'Sep-02'" in run[1]
