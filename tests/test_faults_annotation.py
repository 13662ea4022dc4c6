"""Faults of annotations, targets and strandedness, each beside its healthy twin."""

import json
import random

import pytest

import agentflow
import simulate
from helpers import (
    DNA_PROGRAMS,
    RNA_PROGRAMS,
    compile_plan,
    content,
    edit,
    need,
    plan_question,
    planned,
    rows_of,
    stops,
)
from sequencing import assert_verdicts, records_of, step, warnings_of
from simulate import reverse_complement, write, write_rows


def exon(contig, names, end=300):
    return [contig, "test", "exon", 101, end, ".", "+", ".", names]


def genes_on(*contigs, end=300):
    return [exon(contig, f'gene_id "G{number}";', end) for number, contig in enumerate(contigs)]


def counted_pairs(project):
    rows = rows_of(project / "results/count_matrix/gene_counts.tsv")
    return {name: sum(int(row[name]) for row in rows) for name in list(rows[0])[2:]}


@pytest.mark.fault("contig-names", "annotation-attributes")
@pytest.mark.twin("contig-names", "annotation-attributes")
def test_annotations_against_a_genome(tmp_path):
    need("samtools")
    simulate.write_fasta(tmp_path / "genome.fa", dict.fromkeys(["1", "2", "MT", "unplaced"], "ACGT" * 250))
    annotations = {
        "same": genes_on("1", "2", "MT"),
        "prefixed": genes_on("chr1", "chr2", "chrM"),
        "partly": genes_on("1", "chr2", "MT"),
        "parents": [exon(contig, f"ID=e{n};Parent=G{n}") for n, contig in enumerate(["1", "2", "MT"])],
        "accessions": genes_on("1", "NC_000002.12"),
        "both_ways": genes_on("1", "chr1"),
        "longer": genes_on("chr1", "chr2", end=1001),
        "nameless": [exon("1", 'transcript_id "T1";')],
    }
    for name, rows in annotations.items():
        write_rows(tmp_path / f"{name}.gtf", rows)
    plan = {
        "inputs": {"genome": "genome.fa"} | {f"{name}_file": f"{name}.gtf" for name in annotations},
        "steps": [
            step(name, "gene_models", annotation=f"{name}_file", reference="genome") for name in annotations
        ],
    }
    project = compile_plan(tmp_path, plan).project
    stops(project)
    assert_verdicts(
        project,
        {
            "accessions": r"STOP: .* names \(NC_000002.12\) are not those of the genome",
            "both_ways": "STOP: .* do not match one to one",
            "longer": "STOP: The annotation reaches 1:1001",
            "nameless": "STOP: .* has no gene_id, Parent or ID",
        },
    )
    for name, renamed in {
        "same": "",
        "parents": "",
        "prefixed": "chrM as MT",
        "partly": ": chr2 as 2.",
    }.items():
        placed = [(row["GeneID"], row["Chr"]) for row in rows_of(project / f"results/{name}/exons.saf")]
        assert placed == [("G0", "1"), ("G1", "2"), ("G2", "MT")]
        findings = json.loads(content(project / f"results/{name}/findings.json"))
        assert not findings["warnings"] and len(findings["notes"]) == bool(renamed)
        assert renamed in "".join(findings["notes"])


@pytest.mark.fault("contig-names")
@pytest.mark.twin("contig-names")
def test_targets_against_a_genome(example):
    need(*DNA_PROGRAMS)
    folder = example("variants").parent
    targets = {
        "same": [["chr1", 0, 1200], ["chr2", 1500, 6000]],
        "bare": [["chr1", 0, 1200], ["2", 1500, 6000]],
        "unknown": [["chr1", 0, 1200], ["NC_000002.12", 0, 100]],
        "both_ways": [["chr1", 0, 1200], ["1", 0, 100]],
        "longer": [["1", 0, 6001]],
    }
    for name, rows in targets.items():
        write(folder / f"{name}.bed", "".join("\t".join(map(str, row)) + "\n" for row in rows))
    plan = {
        "inputs": {"reads": {"files": ["data/reads/mother*"]}, "genome": "data/genome.fa"}
        | {f"{name}_file": f"{name}.bed" for name in targets},
        "steps": [
            step("align", "bwa_mem", reads="reads", reference="genome"),
            step("merged", "mark_duplicates", bams="align.bam"),
            *(
                step(name, "bcftools_call", bams="merged.bam", reference="genome", targets=f"{name}_file")
                for name in targets
            ),
        ],
    }
    project = compile_plan(folder, plan).project
    stops(project)
    assert_verdicts(
        project,
        {
            "unknown": r"STOP: .*\(NC_000002.12\)",
            "both_ways": r"STOP: .*\(chr1 beside 1\)",
            "longer": "STOP: .* reaches past the end",
        },
    )
    for name in ("same", "bare"):
        lines = content(project / f"results/{name}/raw.vcf.gz").splitlines()
        assert [line.split()[:2] for line in lines if line[0] != "#"] == [["chr1", "1000"], ["chr2", "2000"]]
        record = content(project / f"results/{name}/record.tsv")
        assert ("note\t" in record) == ("2 as chr2" in record) == (name == "bare") and "warning" not in record


@pytest.mark.fault("contig-names")
@pytest.mark.twin("strandedness")
def test_a_right_claim_and_a_renamed_annotation_count_every_pair(tmp_path):
    need(*RNA_PROGRAMS)
    simulate.rnaseq(tmp_path)
    edit(tmp_path / "genes.gtf", "chr1\t", "1\t")
    question = "Make a count table for reads/s1_* with genome.fa and genes.gtf. It is reverse stranded."
    project = agentflow.run(plan_question(tmp_path, question).project).project
    assert counted_pairs(project) == {"s1": len(records_of(tmp_path / "reads/s1_R1.fastq.gz"))}
    assert "1 as chr1" in content(project / "results/summary.md") and not warnings_of(project)


@pytest.mark.fault("strandedness")
def test_one_unstranded_library_among_stranded_ones(example, tmp_path):
    need(*RNA_PROGRAMS)
    question = example("rnaseq")
    simulate.rnaseq(tmp_path / "other", strand="unstranded")
    for path in tmp_path.glob("other/reads/s4_*"):
        path.replace(question.parent / "data/reads" / path.name)
    assert "(reverse: s1, s2, s3, s5, s6; unstranded: s4)" in stops(planned(question))


@pytest.mark.fault("strandedness", "nonsense-output")
def test_unclear_strands_and_few_reads_in_genes(tmp_path):
    need(*RNA_PROGRAMS)
    simulate.rnaseq(tmp_path, strand="forward", paired=False)
    rng = random.Random(1)
    reads = [record.split()[1] for record in records_of(tmp_path / "reads/s1_R1.fastq.gz")]
    leaning = [reverse_complement(read) if rng.random() < 0.72 else read for read in reads]
    simulate.write_reads(tmp_path / "leaning", leaning, paired=False)
    write(tmp_path / "few.gtf", "".join(content(tmp_path / "genes.gtf").splitlines(keepends=True)[:10]))
    counts = {
        "auto": ("all_genes", {}),
        "contrary": ("all_genes", {"strandedness": "forward"}),
        "plausible": ("all_genes", {"strandedness": "reverse"}),
        "sparse": ("few_genes", {"strandedness": "reverse"}),
        "allowed": ("few_genes", {"strandedness": "reverse", "min_assigned": 0.01}),
    }
    plan = {
        "inputs": {
            "reads": "leaning_R1.fastq.gz",
            "genome": "genome.fa",
            "gtf": "genes.gtf",
            "few": "few.gtf",
        },
        "steps": [
            step("all_genes", "gene_models", annotation="gtf", reference="genome"),
            step("few_genes", "gene_models", annotation="few", reference="genome"),
            step("align", "hisat2", reads="reads", reference="genome", splice_sites="all_genes.splice_sites"),
            *(
                step(name, "featurecounts", params, bams="align.bam", exons=f"{genes}.exons")
                for name, (genes, params) in counts.items()
            ),
        ],
    }
    project = compile_plan(tmp_path, plan).project
    stops(project)
    assert_verdicts(
        project,
        {
            "auto/leaning": "STOP: The strandedness of leaning is unclear",
            "contrary/leaning": "STOP: .* leans the other way",
            "sparse/leaning": r"STOP: .* below min_assigned \(0.1\)",
        },
    )
    assert "does not confirm" in content(project / "results/plausible/leaning.record.tsv")
    assert (project / "results/allowed/leaning.counts.txt").exists()


@pytest.mark.fault("strandedness", "annotation-attributes")
def test_single_end_forward_reads_with_a_gff3_and_a_wrong_claim(tmp_path):
    need(*RNA_PROGRAMS)
    simulate.rnaseq(tmp_path, strand="forward", paired=False)
    lines = ["##gff-version 3"]
    for number, line in enumerate((tmp_path / "genes.gtf").read_text().splitlines()):
        fields, gene = line.split("\t")[:8], number // 2
        parents = (
            {"gene": f"ID=gene:G{gene};Name=Sym%2C{gene}", "mRNA": f"ID=T{gene};Parent=gene:G{gene}"}
            if number % 2 == 0
            else {}
        )
        lines += [
            "\t".join([*fields[:2], kind, *fields[3:], names])
            for kind, names in (parents | {"exon": f"Parent=T{gene}"}).items()
        ]
    write(tmp_path / "genes.gff3.gz", "\n".join(lines))
    question = "Make a count table for reads/s1_R1.fastq.gz with genome.fa and genes.gff3.gz. It is reverse stranded."
    project = plan_question(tmp_path, question).project
    assert "said to be reverse, but its data is forward" in stops(project)
    edit(project / "config/config.yaml", "strandedness: reverse", "strandedness: auto")
    agentflow.run(project)
    rows = rows_of(project / "results/count_matrix/gene_counts.tsv")
    assert (rows[1]["gene_id"], rows[1]["symbol"]) == ("G1", "Sym,1")
    assert sum(int(row["s1"]) for row in rows) == content(tmp_path / "reads/s1_R1.fastq.gz").count("\n") // 4
