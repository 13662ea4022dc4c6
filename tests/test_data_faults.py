"""Faults that only a job can see must stop it with the cause, and their healthy twins must pass."""

import gzip
import random
import shutil

import pytest

import agentflow
import simulate
from helpers import DNA_PROGRAMS, RNA_PROGRAMS, compile_plan, content, edit, need, plan_question, rows_of
from simulate import write, write_rows


def stops(project):
    with pytest.raises(agentflow.Refused) as refused:
        agentflow.run(project)
    assert not (project / "results/summary.md").exists()
    return str(refused.value)


def planned(question, **options):
    return agentflow.plan(question, output=question.parent / "out", software="host", **options).project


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
