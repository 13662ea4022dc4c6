"""Faults of reads, genomes, annotations and calls, each beside its healthy twin."""

import gzip
import random
import shutil

import agentflow
import simulate
from helpers import (
    DNA_PROGRAMS,
    RNA_PROGRAMS,
    content,
    edit,
    need,
    plan_question,
    planned,
    rows_of,
    stops,
)
from simulate import write


def test_damaged_and_foreign_reads(example):
    need(*DNA_PROGRAMS)
    question = example("variants")
    reads = question.parent / "data/reads"
    whole = (reads / "father_R1.fastq.gz").read_bytes()
    (reads / "father_R1.fastq.gz").write_bytes(whole[: len(whole) * 6 // 10])
    lines = content(reads / "mother_R2.fastq.gz").splitlines(keepends=True)
    write(reads / "mother_R2.fastq.gz", "".join(lines[:8000] + lines[8004:]))
    simulate.write_reads(reads / "child_L002", ["AC" * 30 + "GGT" * 70] * 50)
    message = stops(planned(question))
    assert "father_R1.fastq.gz is cut short" in message
    assert "(2400 reads) and mother_R2.fastq.gz (2399 reads)" in message
    assert "child.L002 that align is 0" in message


def test_other_forms_of_reads_and_alignments_give_the_same_calls(example):
    """Interleaved, misnamed and single-end reads, a packed Windows FASTA, a sample added by hand, then BAM input."""
    need(*DNA_PROGRAMS)
    folder = example("variants").parent
    reads = folder / "data/reads"
    mates = [content(reads / f"mother_R{mate}.fastq.gz").splitlines(keepends=True) for mate in (1, 2)]
    write(
        reads / "mother.fq",
        "".join("".join(mate[at : at + 4]) for at in range(0, len(mates[0]), 4) for mate in mates),
    )
    (reads / "father_R1.fastq.gz").rename(folder / "father.fq")
    for path in [*reads.glob("mother_R*"), *reads.glob("father_R*")]:
        path.unlink()
    genome = folder / "data/genome.fa"
    genome.write_bytes(gzip.compress(genome.read_bytes().replace(b"\n", b"\r\n")))
    project = plan_question(folder, "Call variants from data/reads against data/genome.fa.").project
    with (project / "config/samples.tsv").open("a") as sheet:
        sheet.write("dad\t\tfather.fq\t\n")
    agentflow.run(project)
    counts = {
        row["sample"]: row["snps"]
        for row in rows_of(project / "results/variant_stats/variants_per_sample.tsv")
    }
    assert counts == {"child": "7", "mother": "6", "dad": "4"}
    assert "4800 + 0 properly paired" in content(project / "results/align/mother.flagstat.txt")

    shutil.copytree(
        project / "results/mark_duplicates", folder / "bams", ignore=shutil.ignore_patterns("*.txt", "*.csi")
    )
    write(folder / "targets.bed", "chr2\t0\t3000\r\n")
    again = plan_question(
        folder, "Call variants from bams/ against data/genome.fa, in targets.bed.", output=folder / "again"
    ).project
    agentflow.run(again)
    assert {row["pos"] for row in rows_of(again / "results/genotypes/genotypes.tsv")} == {
        "1000",
        "2000",
        "3000",
    }
    assert len(list((folder / "bams").iterdir())) == 3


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


def test_an_annotation_for_other_sequence_names(example):
    need(*RNA_PROGRAMS)
    question = example("rnaseq")
    edit(question.parent / "data/genes.gtf", "chr1\t", "1\t")
    assert "sequence names (1) are not those of the genome (chr1)" in stops(planned(question))


def test_indels_are_called_at_high_depth(tmp_path):
    need(*DNA_PROGRAMS)
    rng = random.Random(1)
    genome = "".join(rng.choices("ACGT", k=1500))
    simulate.write_fasta(tmp_path / "genome.fa", {"chr1": genome})
    simulate.write_reads(
        tmp_path / "reads/deep",
        simulate.dna_fragments(rng, [genome, simulate.mutate(genome, [], [700])], 600),
    )
    project = plan_question(tmp_path, "Call variants in the amplicons in reads/ against genome.fa.").project
    assert "0 SNPs and 1 indels" in content(agentflow.run(project).summary)
