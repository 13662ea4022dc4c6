"""Facts of sequencing formats, from their headers and first records."""

import itertools
import re
from pathlib import Path

from agentflow.model.facts import FileFacts
from agentflow.model.types import DataType, Facts
from agentflow.runtime.errors import DataError, some

LONG_READ = 700
# Mates that were filtered apart may start with different reads, but share some of the first few.
COMPARED_READS = 8


def read_name(line: str) -> str:
    """A read's name without the mark that tells mates apart."""
    return re.sub(r"/[12]$|(?<=\d)(\.\d+)\.[12]$", r"\1", line.split(maxsplit=1)[0][1:])


def read_facts(path: Path, lines: list[str]) -> FileFacts:
    records = [lines[start : start + 4] for start in range(0, len(lines) - 4, 4)] or [lines[:4]]
    longest = max(len(record[1]) if record[1:] else 0 for record in records)
    if longest <= LONG_READ and not all(
        len(record) == 4
        and record[0][:1] == "@"
        and record[2][:1] == "+"
        and len(record[1]) == len(record[3])
        for record in records
    ):
        raise DataError(f"{path} starts like FASTQ, but its first records are malformed.")
    facts: Facts = {"read_length": "long" if longest > LONG_READ else "short"}
    names = " ".join(read_name(record[0]) for record in records[:COMPARED_READS] if record[0].strip())
    details: dict[str, str | int | bool] = {"read_length": longest, "_first_reads": names}
    return FileFacts(DataType(kind="reads", format="fastq", facts=facts), details)


def sequence_facts(lines: list[str]) -> FileFacts:
    letters = "".join(line.strip() for line in lines if not line.startswith(">")).upper()
    nucleotides = sum(map(letters.count, "ACGTUN-"))
    molecule = "nucleotide" if nucleotides >= 0.9 * len(letters) else "protein"
    # An index beside the user's file may be stale, and none may be written there: the project makes its own.
    return FileFacts(
        DataType(kind="sequences", format="fasta", facts={"molecule": molecule, "indexed": False})
    )


def annotation_facts(lines: list[str], declared_gff3: bool) -> FileFacts:
    rows = [row for row in (line.split("\t") for line in lines[:-1] or lines) if len(row) == 9]
    gff3 = declared_gff3 or any(re.match(r"\w+=", row[8]) for row in rows[:1])
    keys = (key for row in rows for key in re.findall(r"(?:^|;)\s*(\w+)[= ]", row[8]))
    details: dict[str, str | int | bool] = {
        "features": some(dict.fromkeys(row[2] for row in rows), 6),
        "attributes": some(dict.fromkeys(keys), 8),
    }
    return FileFacts(DataType(kind="annotation", format="gff3" if gff3 else "gtf"), details)


def region_facts(lines: list[str]) -> FileFacts:
    return FileFacts(DataType(kind="regions", format="bed"), {"columns": lines[0].count("\t") + 1})


def alignment_facts(path: Path) -> FileFacts:
    import pysam

    pysam.set_verbosity(0)
    with pysam.AlignmentFile(str(path), check_sq=False) as file:
        header = file.header.to_dict()
        file_format = "cram" if file.is_cram else "bam" if file.is_bam else "sam"
    order = {"coordinate": "coordinate", "queryname": "name"}.get(header.get("HD", {}).get("SO"), "none")
    samples = list(dict.fromkeys(group["SM"] for group in header.get("RG", []) if "SM" in group))
    if len(samples) > 1:
        raise DataError(f"{path} holds several samples ({some(samples)}). Split it into one file for each.")
    facts: Facts = {"sort_order": order, "indexed": False}
    if any(
        re.search("mark_?dup|samblaster", str(program), re.IGNORECASE) for program in header.get("PG", [])
    ):
        facts["duplicates_marked"] = True
    details: dict[str, str | int | bool] = {"contigs": len(header.get("SQ", [])), "_sample": "".join(samples)}
    return FileFacts(DataType(kind="alignments", format=file_format, facts=facts), details)


def variant_facts(path: Path) -> FileFacts:
    import pysam

    pysam.set_verbosity(0)
    try:
        with pysam.VariantFile(str(path)) as file:
            file_format, samples = file.format.lower(), len(file.header.samples)
    except NotImplementedError:
        # pysam cannot open plain gzip, in which VCFs often come; the header is text all the same.
        import gzip

        with gzip.open(path, "rt", encoding="latin-1") as text:
            names = next(line for line in itertools.islice(text, 1_000_000) if not line.startswith("##"))
        file_format, samples = "vcf", max(0, names.count("\t") - 8)
    return FileFacts(
        DataType(kind="variants", format=file_format, facts={"indexed": False}), {"samples": samples}
    )
