import gzip
import os

import h5py
import pysam
import pytest

import agentflow
from agentflow.inputs.discover import discover
from agentflow.inputs.sniff import sniff
from agentflow.runtime.errors import DataError
from simulate import write, write_reads

READ = "@r1\nACGT\n+\nIIII\n"
VCF = "##fileformat=VCFv4.2\n##contig=<ID=1>\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\ta\tb\n"
SAM = "@HD\tVN:1.6\tSO:coordinate\n@SQ\tSN:1\tLN:99\n@RG\tID:x\tSM:mum\n"


@pytest.mark.parametrize("ending", ["", ".gz"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (READ * 3, "reads(fastq, read_length=short)"),
        (f"@r\n{'A' * 40000}\n+\n{'I' * 40000}\n", "reads(fastq, read_length=long)"),
        (">1\r\nACGTN\r\n", "sequences(fasta, molecule=nucleotide, indexed=false)"),
        (">p\nMKLVFFEQ\n", "sequences(fasta, molecule=protein, indexed=false)"),
        (VCF, "variants(vcf, indexed=false)"),
        (SAM, "alignments(sam, sort_order=coordinate, indexed=false)"),
        ('#!note\n1\ts\texon\t1\t9\t.\t+\t.\tgene_id "g";\n', "annotation(gtf)"),
        ("1\ts\tgene\t1\t9\t.\t+\t.\tID=g\n", "annotation(gff3)"),
        ("track name=x\n1\t0\t9\n1\t20\t29\n", "regions(bed)"),
        ("gene,a,b\nx,1,2\ny,0,5\n", "table(text, matrix=counts)"),
        ("gene,a,b\nx,1.5,2\ny,0,5\n", "table(text, matrix=normalised)"),
        (
            "# featureCounts\nGeneid\tChr\tStart\tEnd\tStrand\tLength\ta\tb\nx\t1\t1;5\t3;9\t+\t8\t1\t2\n",
            "table(text, matrix=counts)",
        ),
        ("id,arm\np,a\nq,b\n", "table(text, matrix=none)"),
    ],
    ids=lambda value: value[:24],
)
def test_files_are_known_by_content(tmp_path, text, expected, ending):
    write(tmp_path / f"file{ending}", text)
    assert str(sniff((tmp_path / f"file{ending}").rename(tmp_path / "misnamed.dat")).type) == expected


@pytest.mark.parametrize(("mode", "expected"), [("wb", "bam"), ("wc", "cram")])
def test_binary_alignments(tmp_path, mode, expected):
    write(tmp_path / "ref.fa", ">1\n" + "A" * 99 + "\n")
    header = pysam.AlignmentHeader.from_text(SAM)
    pysam.AlignmentFile(
        str(tmp_path / "x"), mode, header=header, reference_filename=str(tmp_path / "ref.fa")
    ).close()
    facts = sniff(tmp_path / "x")
    assert (facts.type.format, facts.details["_sample"]) == (expected, "mum")


def test_bcf(tmp_path):
    write(tmp_path / "x.vcf", VCF)
    pysam.VariantFile(
        str(tmp_path / "x"), "wb", header=pysam.VariantFile(str(tmp_path / "x.vcf")).header
    ).close()
    assert (sniff(tmp_path / "x").type.format, sniff(tmp_path / "x").details) == ("bcf", {"samples": 2})


def test_single_cell_files(tmp_path):
    import anndata
    import numpy

    anndata.AnnData(numpy.zeros((3, 5))).write_h5ad(tmp_path / "a")
    with h5py.File(tmp_path / "b", "w") as file:
        file["matrix/shape"], file["matrix/barcodes"] = [5, 3], [b"A", b"C", b"G"]
    for name, text in {
        "matrix.mtx.gz": "%%MatrixMarket\n5 3 0\n",
        "barcodes.tsv.gz": "A\n",
        "features.tsv.gz": "g\n",
    }.items():
        write(tmp_path / "c" / name, text)
    found = [sniff(tmp_path / name) for name in "abc"]
    assert [facts.type.format for facts in found] == ["h5ad", "10x_h5", "10x_mtx"]
    assert {(facts.details["cells"], facts.details["genes"]) for facts in found} == {(3, 5)}


@pytest.mark.parametrize(
    "start",
    [READ * 2000, ">1\n" + "ACGT\n" * 9000, "id,x\n" + "abc,1\n" * 200_000],
    ids=["fastq", "fasta", "table"],
)
def test_only_the_start_of_a_huge_file_is_read(tmp_path, start):
    write(tmp_path / "huge", start)
    os.truncate(tmp_path / "huge", 50 * 10**9)  # Sparse: zeros, which would be refused if they were read.
    facts = sniff(tmp_path / "huge")
    assert facts.table is None or not facts.table.complete


def found(folder, question, *given):
    write(folder / "question.txt", question)
    return discover(folder / "question.txt", [folder / path for path in given])


def units(folder, question="The reads are in r/.", *given):
    rows = found(folder, question, *given).inputs["reads"].sheet.rows
    return [
        (row["sample"], row["unit"], *(os.path.basename(row[mate]) for mate in ("fq1", "fq2")))
        for row in rows
    ]


def touch_reads(folder, *names):
    for name in names:
        write(folder / "r" / name, READ)


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["a_R1.fq.gz", "a_R2.fq.gz"], [("a", "")]),
        (["SRR1_1.fastq", "SRR1_2.fastq"], [("SRR1", "")]),
        (["MD5.fq", "shA1.fq", "md5sum.txt", "MD5.fq.md5"], [("MD5", ""), ("shA1", "")]),
        (["a.left.fq", "a.right.fq"], [("a", "")]),
        (["sam1F.fq", "sam1R.fq"], [("sam1", "")]),
        (
            [
                "a_S1_L001_R1_001.fastq.gz",
                "a_S1_L001_R2_001.fastq.gz",
                "a_S1_L002_R1_001.fastq.gz",
                "a_S1_L002_R2_001.fastq.gz",
            ],
            [("a", "L001"), ("a", "L002")],
        ),
        (["x/R1.fq", "x/R2.fq", "y/R1.fq", "y/R2.fq"], [("x", ""), ("y", "")]),
        (["001.fq", "NA.fq", "Undetermined_S0_R1_001.fq"], [("001", ""), ("NA", "")]),
    ],
)
def test_samples_mates_and_lanes_from_names(tmp_path, names, expected):
    touch_reads(tmp_path, *names)
    assert [unit[:2] for unit in units(tmp_path)] == expected


def test_replicates_numbered_1_and_2_are_not_taken_for_mates(tmp_path):
    for name in ("WT_1", "WT_2", "KO_1", "KO_2"):
        write(tmp_path / "r" / f"{name}.fq", READ.replace("r1", f"{name}:7"))
    rows = found(tmp_path, "See r/.").inputs["reads"].sheet.rows
    assert [(row["sample"], row["group"], row["fq2"]) for row in rows] == [
        ("KO_1", "KO", ""),
        ("KO_2", "KO", ""),
        ("WT_1", "WT", ""),
        ("WT_2", "WT", ""),
    ]


def test_a_sheet_can_list_the_files(tmp_path):
    touch_reads(tmp_path, "x.fq", "y.fq", "z.fq")
    write(tmp_path / "sheet.csv", "sample,fastq_1,fastq_2\n01,r/x.fq,r/y.fq\n01,r/z.fq,\n")
    assert units(tmp_path, "All is in sheet.csv.") == [
        ("01", "run1", "x.fq", "y.fq"),
        ("01", "run2", "z.fq", ""),
    ]


@pytest.mark.parametrize(
    ("question", "given", "samples"),
    [
        ("Use r/a_R1.fq and r/a_R2.fq.", [], "a"),
        ("Use r/a_R1.fq, r/a_R2.fq and so on.", [], "ab"),
        ("Use {r/b_R1.fq}.", [], "b"),
        ("Use r/*.fq!", [], "ab"),
        ("The reads are in r", [], "ab"),
        ("数据在r/里。", [], "ab"),
        ("Use my reads.", ["r"], "ab"),
    ],
)
def test_ways_of_naming_files(tmp_path, question, given, samples):
    touch_reads(tmp_path, "a_R1.fq", "a_R2.fq", "b_R1.fq", "b_R2.fq")
    assert units(tmp_path, question, *given) == [
        (name, "", f"{name}_R1.fq", f"{name}_R2.fq") for name in samples
    ]


def test_names_with_spaces_count_and_plain_words_and_outputs_do_not(tmp_path):
    for name in ("my data (2).csv", "reference/answer.csv"):
        write(tmp_path / name, "a,b\nx,y\n")
    question = found(tmp_path, "With x as the reference, analyse my data (2).csv and save it as out.csv.")
    assert list(question.specs.values()) == ["my data (2).csv"]


@pytest.mark.parametrize(
    ("files", "question", "message"),
    [
        ({"lung.csv": "a,b\n1,2\n"}, "See lungs.csv.", "Did you mean 'lung.csv'"),
        ({}, "What is the answer?", "names no data file"),
        ({"r/a_R1.fq": READ, "r/a_R2.fq": READ, "r/b_R1.fq": READ}, "See r/.", "b_R1.fq: a mate is missing"),
        ({"r/a_R1.fq": READ, "r/a_R2.fq": READ.replace("r1", "other")}, "See r/.", "not mates"),
        ({"r/a.fq": READ, "r/b.fq": ""}, "See r/.", "b.fq is empty"),
        ({"r/a.fq": READ, "r/b.fq": "Not Found\nsorry\n"}, "See r/.", "b.fq is damaged"),
        (
            {"r/a.fq": READ, "r/b.fq": READ, "s.csv": "sample,kind\na,x\nc,y\n"},
            "See r/ and s.csv.",
            "Only in s.csv: c",
        ),
        ({"x.txt": "x" * 30_000}, "x" * 30_000, "limit"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_is_refused_with_the_cause(tmp_path, files, question, message):
    for name, text in {**files, "question.txt": question}.items():
        write(tmp_path / name, text)
    with pytest.raises(agentflow.Refused, match=message):
        agentflow.plan(tmp_path / "question.txt", output=tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_different_people_are_never_merged(tmp_path):
    touch_reads(tmp_path, "x.fq", "y.fq")
    write(tmp_path / "sheet.csv", "sample_type,patient_id,fq1\nblood,p1,r/x.fq\nblood,p2,r/y.fq\n")
    assert [unit[0] for unit in units(tmp_path, "See sheet.csv.")] == ["p1", "p2"]
    write(tmp_path / "sheet.csv", "sample,patient_id,fq1\nblood,p1,r/x.fq\nblood,p2,r/y.fq\n")
    with pytest.raises(agentflow.Refused, match="differ in patient_id"):
        units(tmp_path, "See sheet.csv.")


def test_what_identifies_a_person_has_no_levels(tmp_path):
    rows = "".join(f"p{n // 2},L{n // 4},19{n // 4}0-01-01,K{n // 2},d{n % 2}\n" for n in range(12))
    write(tmp_path / "t.csv", "patient,LastName,birthdate,alias,drug_name\n" + rows)
    assert [column.name for column in sniff(tmp_path / "t.csv").table.columns if column.levels] == [
        "drug_name"
    ]


def test_a_plan_does_not_list_its_samples(tmp_path):
    for number in range(30):
        write_reads(tmp_path / "r" / f"s{number}", ["ACGT"])
    assert found(tmp_path, "Go.", *(f"r/{name}" for name in os.listdir(tmp_path / "r"))).specs[
        "reads"
    ].files == ["r/*.fastq.gz"]


def test_other_packers_and_binaries_are_named(tmp_path):
    for data, message in [(b"BZh91AY", "bzip2"), (gzip.compress(b"@\0\0\0\4\0"), "no format")]:
        (tmp_path / "x").write_bytes(data)
        with pytest.raises(DataError, match=message):
            sniff(tmp_path / "x")
