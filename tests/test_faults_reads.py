"""Faults of reads, sample sheets and paths, each beside its healthy twin."""

import gzip
import random
import shutil

import pysam
import pytest

import agentflow
import simulate
from helpers import DNA_PROGRAMS, compile_plan, content, need, plan_question, planned, rows_of, stops
from sequencing import assert_verdicts, records_of, snps_by_sample, warnings_of
from simulate import write, write_rows

PLANTED = {"child": 7, "father": 4, "mother": 6}


@pytest.fixture(autouse=True)
def programs():
    need(*DNA_PROGRAMS)


def mates_of(reads, name):
    return [records_of(reads / f"{name}_R{mate}.fastq.gz") for mate in (1, 2)]


def write_mates(reads, name, *mates):
    for number, records in enumerate(mates, 1):
        write(reads / f"{name}_R{number}.fastq.gz", "".join(records))


def interleaved(first, second):
    return [record for pair in zip(first, second, strict=True) for record in pair]


def renamed(records, name_of):
    return [f"@{name_of(number)}\n" + record.partition("\n")[2] for number, record in enumerate(records)]


def state_of(folder):
    return {
        path: (path.stat().st_mode, path.stat().st_mtime_ns, path.is_file() and path.read_bytes())
        for path in [folder, *folder.rglob("*")]
    }


@pytest.mark.fault("truncated-file", "mates-out-of-step")
def test_damaged_and_foreign_reads(example):
    question = example("variants")
    reads = question.parent / "data/reads"
    (first, second), (_, foreign) = mates_of(reads, "mother"), mates_of(reads, "father")
    whole = (reads / "mother_R1.fastq.gz").read_bytes()
    shutil.rmtree(reads)
    damaged = {
        "cut": whole[: len(whole) * 6 // 10],
        "corrupt": whole[:-8] + bytes(4) + whole[-4:],
        "text": "".join(first).encode()[:-40],
    }
    for name, data in damaged.items():
        write_mates(reads, name, first, second)
        (reads / f"{name}_R1.fastq.gz").write_bytes(data)
    write_mates(reads, "thinned", first, second[::2])
    write_mates(reads, "twice", first * 2, second + second[:900] + second[901:])
    # Simulated reads are numbered, so their names agree between samples.
    write_mates(reads, "shorter", first, foreign[:2300])
    write_mates(reads, "foreign", first, foreign)
    simulate.write_reads(reads / "species", ["AC" * 30 + "GGT" * 70] * 50)
    project = plan_question(question.parent, "Call variants from data/reads against data/genome.fa.").project
    stops(project)
    assert_verdicts(
        project,
        {f"check_reads/{name}": f"STOP: {name}_R1.fastq.gz is cut short or damaged" for name in damaged}
        | {
            "check_reads/thinned": r"STOP: .*\(2400 reads\) and .*\(1200 reads\) .* only 1200 pairs",
            "check_reads/twice": "STOP: .* only 0 pairs",
            "check_reads/shorter": "STOP: .* agree until one of them ends",
            "align/foreign": "STOP: .* R1 and R2 seem not to be mates",
            "align/species": "STOP: .* species that align is 0",
        },
    )
    assert {log.stem for log in project.glob("logs/align/*")} == {"foreign", "species"}


@pytest.mark.fault("mates-out-of-step")
def test_mates_are_paired_again_by_name(example):
    question = example("variants")
    reads = question.parent / "data/reads"
    first, second = mates_of(reads, "mother")
    write_mates(reads, "mother", first[:100] + first[103:], second[:899] + second[900:])
    first, second = mates_of(reads, "father")
    write_mates(reads, "father", first, [second[0], *reversed(second[1:])])
    both = interleaved(*mates_of(reads, "child_L002"))
    for path in reads.glob("child_L002*"):
        path.unlink()
    write(reads / "child_L002.fastq", "".join(both[:51] + both[52:]))
    project = agentflow.run(planned(question)).project
    assert snps_by_sample(project) == PLANTED
    for unit, pairs, lost in (("mother", 2396, 4), ("father", 2400, 0), ("child.L002", 1199, 1)):
        assert f"{pairs} pairs are used, and {lost} of" in warnings_of(project)
        assert f"{2 * pairs} + 0 properly paired" in content(project / f"results/align/{unit}.flagstat.txt")
    assert "L001" not in warnings_of(project)


@pytest.mark.twin("truncated-file", "mates-out-of-step", "lanes", "ambiguous-wildcards")
@pytest.mark.twin("spaces-in-paths", "gzip-reference", "read-only-reference")
def test_unusual_but_healthy_files(example):
    """Joined gzip files, the archives' and repeated names, replicates, and a bgzip genome with a stale index."""
    data = example("variants").parent / "data"
    reads = data / "v1.2+réads"
    for mate, records in enumerate(mates_of(data / "reads", "mother"), 1):
        halves = ("".join(records[:1000]), "".join(records[1000:]) + "\n")
        write(reads / f"mother_R{mate}.fastq.gz", "")
        (reads / f"mother_R{mate}.fastq.gz").write_bytes(b"".join(gzip.compress(h.encode()) for h in halves))
    first, second = mates_of(data / "reads", "father")
    write_mates(
        reads, "rep_1", renamed(first, lambda n: f"SRR1.{n}.1 x"), renamed(second, lambda n: f"SRR1.{n}.2 x")
    )
    write_mates(reads, "rep_1_2", *(renamed(mate, lambda n: f"read{n % 1200}") for mate in (first, second)))
    pysam.tabix_compress(str(data / "genome.fa"), str(data / "genome.fa.gz"))
    write(data / "genome.fa.gz.fai", "chr1\t10\t6\t60\t61\n")
    before = state_of(data)
    question = "Call variants from data/v1.2+réads against data/genome.fa.gz."
    project = agentflow.run(plan_question(data.parent, question).project).project
    assert snps_by_sample(project) == {"mother": 6, "rep_1": 4, "rep_1_2": 4}
    assert "4800 + 0 properly paired" in content(project / "results/align/rep_1.flagstat.txt")
    assert not warnings_of(project) and state_of(data) == before
    links = list(project.glob("results/check_reads/*/mate*"))
    assert len(links) == 6 and not any(link.readlink().is_absolute() for link in links)


@pytest.mark.fault("lanes", "ambiguous-wildcards", "spaces-in-paths", "gzip-reference", "read-only-reference")
def test_awkward_names_and_a_read_only_gzip_genome(example, tmp_path):
    folder = example("variants").parent
    data = (folder / "data").rename(folder / "my data")
    write(data / "the genome.fa.gz", content(data / "genome.fa"))
    rows = [
        ("A", "L1_b", "child_L001"),
        ("A", "L2", "child_L002"),
        ("A_L1", "b", "father"),
        ("A.L1", "", "mother"),
    ]
    for path in list(data.glob("reads/*")):
        path.rename(path.with_name(f"it's {path.name}"))
    sheet = [[*row[:2], *(f"reads/it's {row[2]}_R{mate}.fastq.gz" for mate in (1, 2))] for row in rows]
    write_rows(data / "sheet.tsv", [["sample", "unit", "fq1", "fq2"], *sheet])
    plan = {
        "inputs": {
            "reads": {"files": ["my data/reads"], "sheet": "my data/sheet.tsv"},
            "genome": "my data/the genome.fa.gz",
        },
        "steps": [
            {"id": "x", "tool": "germline_variants", "inputs": {"reads": "reads", "reference": "genome"}}
        ],
    }
    for path in state_of(data):
        path.chmod(0o555 if path.is_dir() else 0o444)
    before = state_of(data)
    project = agentflow.run(compile_plan(folder, plan, output=tmp_path / "o'neil lab").project).project
    assert snps_by_sample(project) == {"A": 7, "A_L1": 4, "A.L1": 6}
    with pysam.AlignmentFile(str(project / "results/mark_duplicates/A.bam")) as merged:
        groups = [read.get_tag("RG") for read in merged]
    assert (groups.count("A.L1_b"), groups.count("A.L2"), len(groups)) == (2400, 2400, 4800)
    assert state_of(data) == before


@pytest.mark.fault("lanes", "ambiguous-wildcards")
@pytest.mark.parametrize(
    ("second", "message"),
    [(["A", "L1"], "A.L1 is in the sample sheet twice"), (["A.L1", ""], "samples A and A.L1 would both")],
)
def test_units_that_cannot_be_told_apart(example, second, message):
    folder = example("variants").parent
    files = [[f"data/reads/{name}_R1.fastq.gz"] for name in ("mother", "father")]
    write_rows(folder / "sheet.tsv", [["sample", "unit", "fq1"], ["A", "L1", *files[0]], second + files[1]])
    step = {"id": "x", "tool": "check_reads", "inputs": {"reads": "reads"}}
    with pytest.raises(agentflow.Refused, match=message):
        compile_plan(
            folder, {"inputs": {"reads": {"files": ["data/reads"], "sheet": "sheet.tsv"}}, "steps": [step]}
        )


def test_the_other_aligner_can_be_asked_for(example):
    folder = example("variants").parent
    question = "Align data/reads to data/genome.fa with minimap2 and call variants."
    tools = {rule.id: rule.tool.name for rule in plan_question(folder, question).workflow.rules}
    assert tools["align"] == "minimap2" and "bwa_index" not in tools


def test_other_forms_of_reads_and_alignments_give_the_same_calls(example):
    """Interleaved, misnamed and single-end reads, a packed Windows FASTA, a sample added by hand, then BAM input."""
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
    assert snps_by_sample(project) == {"child": 7, "mother": 6, "dad": 4}
    assert "4800 + 0 properly paired" in content(project / "results/align/mother.flagstat.txt")

    shutil.copytree(
        project / "results/mark_duplicates", folder / "bams", ignore=shutil.ignore_patterns("*.t*", "*.csi")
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


def test_indels_are_called_at_high_depth(tmp_path):
    rng = random.Random(1)
    genome = "".join(rng.choices("ACGT", k=1500))
    simulate.write_fasta(tmp_path / "genome.fa", {"chr1": genome})
    simulate.write_reads(
        tmp_path / "reads/deep",
        simulate.dna_fragments(rng, [genome, simulate.mutate(genome, [], [700])], 600),
    )
    project = plan_question(tmp_path, "Call variants in the amplicons in reads/ against genome.fa.").project
    assert "0 SNPs and 1 indels" in content(agentflow.run(project).summary)
