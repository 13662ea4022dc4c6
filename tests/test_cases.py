"""Reference cases on real data, through the command line, with each planner."""

import re
import shutil

import numpy
import pysam
import pytest
import yaml

from helpers import DNA_PROGRAMS, RNA_PROGRAMS, ROOT, cli, content, need, rows_of


@pytest.fixture(params=["local", "llm"])
def run_case(request, cases, tmp_path):
    def run(name):
        shutil.copytree(
            cases / name, tmp_path / name, ignore=shutil.ignore_patterns("expected.yaml", "reference")
        )
        planner = ["--replay", ROOT / "tests/replies" / name] if request.param == "llm" else []
        cli("run", f"{name}/question.txt", "--software", "host", *planner, cwd=tmp_path)
        results = tmp_path / "generated" / name / "results"
        summary = content(results / "summary.md")
        answer = summary.partition("## Answer")[2].partition("## Steps and settings")[0]
        expected = yaml.safe_load((cases / name / "expected.yaml").read_text())
        numbers = [float(number) for number in re.findall(r"(?<![\w.])-?\d+\.?\d*(?:e-?\d+)?", answer)]
        for wanted in expected["numbers"]:
            assert any(
                number == pytest.approx(wanted["value"], rel=wanted["rel_tol"]) for number in numbers
            ), wanted
        assert all(word in answer for word in expected["words"]) and "Not covered" not in summary
        return results, answer

    return run


def table(results, name, key):
    (path,) = results.glob(f"*/{name}")
    return {row[key]: row for row in rows_of(path)}


def numbers(row, *columns):
    return [float(row[column]) for column in columns]


def test_trio_variants(run_case, cases):
    need(*DNA_PROGRAMS)
    results, answer = run_case("trio-variants")
    records = list(pysam.VariantFile(str(results / "filter/filtered.vcf.gz")))
    people = ["mother", "father", "son"]
    snps = {
        (r.pos, r.alts[0]): [sum(r.samples[name]["GT"]) for name in people]
        for r in records
        if len(r.ref + r.alts[0]) == 2
    }
    indels = [record.pos for record in records if len(record.ref) != len(record.alts[0])]
    assert sorted(records[0].samples) == sorted(people) and len(records[0].samples["son"]["GT"]) == 2
    assert 25 <= len(records) <= 38 and 3 <= len(indels) <= 8 and min(record.qual for record in records) >= 30
    core, marginal = (
        rows_of(cases / "trio-variants/reference" / name)
        for name in ("core_snps.tsv", "indels_and_marginal.tsv")
    )
    called = [row for row in core if (int(row["pos"]), row["alt"]) in snps]
    agree = [
        snps[int(row["pos"]), row["alt"]][n] == row[name].count("1")
        for row in called
        for n, name in enumerate(people)
    ]
    assert len(called) >= 21 and numpy.mean(agree) >= 0.95
    assert len({position for position, _ in snps} - {int(row["pos"]) for row in core + marginal}) <= 4
    assert all(any(abs(position - near) <= 15 for position in indels) for near in (3480, 3520, 4409, 8886))
    carried = table(results, "variants_per_sample.tsv", "sample")
    assert all(
        -1 <= int(carried[name]["snps"]) - count <= 4 for name, count in zip(people, (12, 20, 9), strict=True)
    )
    assert re.search("son has no (de novo|SNP)", answer)
    assert all(float(row["mapped_percent"]) >= 98 for row in table(results, "mapping.tsv", "sample").values())


def test_fly_rnaseq_counts(run_case, cases):
    need(*RNA_PROGRAMS)
    results, answer = run_case("fly-rnaseq-counts")
    counts, reference = (
        table(results, "gene_counts.tsv", "gene_id"),
        rows_of(cases / "fly-rnaseq-counts/reference/gene_counts.tsv"),
    )
    assert "All libraries are unstranded" in answer and len(counts) == 167
    for sample, total in {"sample1": 9813, "sample2": 9550, "sample3": 8869, "sample4": 9047}.items():
        ours, theirs = zip(
            *((int(counts[row["gene_id"]][sample]), int(row[sample])) for row in reference), strict=True
        )
        assert (
            sum(ours) == pytest.approx(total, rel=0.05)
            and numpy.corrcoef(numpy.log1p([ours, theirs]))[0, 1] >= 0.98
        )
    assert int(counts["FBgn0002563"]["sample1"]) == pytest.approx(7824, rel=0.05)
    genes, significant = (
        table(results, "all_genes.tsv", "symbol"),
        table(results, "significant_genes.tsv", "symbol"),
    )
    for symbol, change, tolerance in [("Lsp1beta", -4, 0.6), ("CG11912", -5, 0.8), ("CG31974", 2.4, 0.6)]:
        assert float(genes[symbol]["log2_fold_change"]) == pytest.approx(change, abs=tolerance)
    assert {"Lsp1beta", "CG11912"} <= set(list(genes)[:3]) & significant.keys() and len(significant) <= 10


def test_pasilla_de(run_case):
    results, answer = run_case("pasilla-de")
    genes, significant = (
        table(results, "all_genes.tsv", "gene_id"),
        table(results, "significant_genes.tsv", "gene_id"),
    )
    assert len(genes) == 14599 and "3 treated, 4 untreated" in answer and "type + condition" in answer
    assert 1000 <= len(significant) <= 1450
    assert 210 <= sum(abs(float(row["log2_fold_change"])) > 1 for row in significant.values()) <= 285
    top = {
        "FBgn0039155": -4.62,
        "FBgn0003360": -3.13,
        "FBgn0025111": 2.85,
        "FBgn0026562": -2.48,
        "FBgn0029167": -2.2,
    }
    for gene, change in (top | {"FBgn0261552": -1.87}).items():
        assert float(genes[gene]["log2_fold_change"]) == pytest.approx(change, abs=0.1)
    assert top.keys() <= set(list(genes)[:10]) and next(results.glob("*/volcano.png")).stat().st_size


def test_lung_cox(run_case):
    results, answer = run_case("lung-cox")
    terms = table(results, "hazard_ratios.tsv", "term")
    expected = {
        "sex": (0.575, 0.414, 0.799, 0.00099),
        "ph.ecog": (1.59, 1.273, 1.986, 4.4e-05),
        "age": (1.011, 0.993, 1.03, 0.23),
    }
    for term, (*ratios, p) in expected.items():
        assert numbers(terms[term], "hazard_ratio", "lower", "upper") == pytest.approx(ratios, rel=0.01)
        assert float(terms[term]["p_value"]) == pytest.approx(p, rel=0.05)
    assert all(
        text in answer
        for text in ("227 of 228", "164 events", "in ph.ecog (1)", "no evidence against", "| 3 | 0.2")
    )


def test_bma_t_test(run_case):
    results, answer = run_case("bma-t-test")
    (row,) = table(results, "tests.tsv", "measure").values()
    columns = (
        "n_baseline",
        "n_level",
        "mean_baseline",
        "mean_level",
        "statistic",
        "p_value",
        "lower",
        "upper",
    )
    assert numbers(row, *columns) == pytest.approx(
        [10, 10, 0.75, 2.33, 1.861, 0.0794, -0.2055, 3.37], rel=0.01
    )
    assert "not significant at 0.05" in answer
