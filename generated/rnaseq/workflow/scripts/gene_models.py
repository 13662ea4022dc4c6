"""Exons by gene, splice sites and symbols, from a GTF or a GFF3."""

import agentflow_runtime.into_log

import gzip
import itertools
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import unquote

from agentflow_runtime.errors import DataError, some
from agentflow_runtime.job import Job, run
from agentflow_runtime.tables import GZIP_MAGIC

KEYS = "gene_id|transcript_id|gene_name|gene_symbol|gene|ID|Parent|Name"
ATTRIBUTE = re.compile(rf'(?:^|;)\s*({KEYS})(?:=([^;]*)| +"([^"]*)"| +([^;]*))')
SYMBOL_KEYS = ("gene_name", "gene_symbol", "gene")
# The least share of genes that must lie on the genome's sequences, when the genome has sequences without any.
LEAST_PLACED = 0.9
SAME_SOURCE = "Use a genome and an annotation from the same source and build."


@dataclass(frozen=True, slots=True)
class Feature:
    contig: str
    type: str
    start: int
    end: int
    strand: str
    attributes: dict[str, str]


def read_features(path: Path) -> Iterator[Feature]:
    name = path.resolve().name
    with path.open("rb") as file:
        is_packed = file.read(2) == GZIP_MAGIC
    try:
        with (gzip.open if is_packed else open)(path, "rt", encoding="utf-8-sig", errors="replace") as lines:
            for number, line in enumerate(itertools.takewhile(lambda text: text[:7] != "##FASTA", lines), 1):
                if line.strip() and not line.startswith(("#", "track ")):
                    fields = line.rstrip("\n").split("\t")
                    if len(fields) < 9 or not (fields[3].isdecimal() and fields[4].isdecimal()):
                        raise DataError(f"{name}, line {number}: this is not a line of a GTF or GFF3 file.")
                    found = {key: a or b or c for key, a, b, c in ATTRIBUTE.findall(fields[8])}
                    yield Feature(fields[0], fields[2], int(fields[3]), int(fields[4]), fields[6], found)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise DataError(f"{name} is cut short or damaged. Copy or download it again.") from error


def gene_of(feature: Feature, by_id: dict[str, Feature]) -> tuple[str, str]:
    """The gene's id and symbol. In GFF3 the gene is the feature's topmost parent."""
    top = feature
    for _ in range(5):
        top = by_id.get(top.attributes.get("Parent", "").split(",")[0], top)
    own = top.attributes
    gene = own.get("gene_id") or feature.attributes.get("gene_id") or own.get("Parent") or own.get("ID")
    if not gene:
        raise DataError(
            f"The {feature.type} at {feature.contig}:{feature.start} has no gene_id, Parent or ID."
        )
    named = feature.attributes | own
    symbol = next((named[key] for key in SYMBOL_KEYS if key in named), own.get("Name", ""))
    return re.sub("^gene[:-]", "", unquote(gene)), unquote(symbol)


def plain_name(contig: str) -> str:
    """What chr1 and 1, or chrM and MT, have in common."""
    name = contig.lower().removeprefix("chr")
    return "mt" if name == "m" else name


def new_names(contigs: list[str], lengths: dict[str, int]) -> dict[str, str]:
    """The genome's names for the sequences that the annotation spells differently."""
    spellings: dict[str, list[str]] = defaultdict(list)
    for name in lengths:
        spellings[plain_name(name)].append(name)
    names: dict[str, str] = {}
    taken = set(contigs)
    for contig in contigs:
        if contig not in lengths and (matches := spellings.get(plain_name(contig))):
            if len(matches) > 1 or matches[0] in taken:
                raise DataError(
                    f"The annotation's sequence {contig} could be the genome's {some(matches)}, but the names do not "
                    f"match one to one. {SAME_SOURCE}"
                )
            names[contig] = matches[0]
            taken.add(matches[0])
    return names


def fit_to_genome(job: Job, given: dict[str, list[Feature]]) -> dict[str, list[Feature]]:
    """The same genes, on sequences named as in the genome."""
    index = (line.split("\t") for line in job.path("reference_fai").read_text(encoding="utf-8").splitlines())
    lengths = {fields[0]: int(fields[1]) for fields in index}
    spelled = list(dict.fromkeys(exon.contig for parts in given.values() for exon in parts))
    names = new_names(spelled, lengths)
    exons = {
        gene: [replace(exon, contig=names[exon.contig]) if exon.contig in names else exon for exon in parts]
        for gene, parts in given.items()
    }
    contigs = dict.fromkeys(names.get(name, name) for name in spelled)
    placed = [parts for parts in exons.values() if any(exon.contig in lengths for exon in parts)]
    absent = [name for name in contigs if name not in lengths]
    bare = [name for name in lengths if name not in contigs]
    if not placed or (bare and len(placed) < LEAST_PLACED * len(exons)):
        raise DataError(
            f"The annotation's sequence names ({some(absent)}) are not those of the genome ({some(bare)}), so "
            f"their genes would all count zero. {SAME_SOURCE}"
        )
    renamed = some(f"{old} as {new}" for old, new in names.items())
    outside = (exon for parts in placed for exon in parts if exon.end > lengths.get(exon.contig, exon.end))
    if exon := next(outside, None):
        reach = (
            f"The annotation reaches {exon.contig}:{exon.end}, past the end of that sequence in the genome"
        )
        if names:
            raise DataError(
                f"{reach}, if its sequence names are read as the genome's ({renamed}). {SAME_SOURCE}"
            )
        job.findings.warnings.append(
            f"{reach}. Unless the genome was cut or is circular, the two are different builds."
        )
    if names:
        job.findings.notes.append(
            f"The annotation's sequence names were read as the genome's: {renamed}. All genes fit, which does "
            "not prove that the builds are the same."
        )
    if len(placed) < len(exons):
        job.findings.warnings.append(
            f"{len(exons) - len(placed)} genes lie on sequences that the genome lacks ({some(absent)}), and count zero."
        )
    return exons


def counted_parts(job: Job) -> tuple[dict[str, list[Feature]], dict[str, str]]:
    by_id: dict[str, Feature] = {}
    by_type: dict[str, list[Feature]] = {"exon": [], "CDS": [], "gene": []}
    for feature in read_features(job.path("annotation")):
        if feature.type in by_type:
            by_type[feature.type].append(feature)
        if "ID" in feature.attributes and feature.type not in ("exon", "CDS"):
            by_id[feature.attributes["ID"]] = feature
    exons: dict[str, list[Feature]] = {}
    symbols: dict[str, str] = {}
    # Bacterial annotations give exons for a few RNA genes only, and coding sequences for the rest.
    for kind, features in by_type.items():
        known = set(exons)
        for feature in features:
            gene, symbol = gene_of(feature, by_id)
            symbols[gene] = symbols.get(gene) or symbol
            if gene not in known:
                exons.setdefault(gene, []).append(feature)
        if kind != "exon" and len(exons) > len(known):
            job.findings.notes.append(
                f"{len(exons) - len(known)} genes have no exons; their {kind} lines are counted."
            )
    if not exons:
        raise DataError("The annotation has no exon, CDS or gene lines.")
    return exons, symbols


def splice_sites(exons: dict[str, list[Feature]]) -> list[tuple[str, int, int, str]]:
    """As HISAT2 wants them: the zero-based positions of the bases on either side of each intron."""
    transcripts: dict[tuple[str, str], list[Feature]] = defaultdict(list)
    for gene, parts in exons.items():
        for exon in parts:
            for transcript in (
                exon.attributes.get("transcript_id") or exon.attributes.get("Parent", "")
            ).split(","):
                transcripts[gene, transcript].append(exon)
    sites = {
        (left.contig, left.end - 1, right.start - 1, left.strand)
        for parts in transcripts.values()
        for left, right in itertools.pairwise(sorted(parts, key=lambda exon: exon.start))
        if right.start - left.end > 5 and left.contig == right.contig and left.strand in "+-"
    }
    return sorted(sites)


def main(job: Job) -> None:
    exons, symbols = counted_parts(job)
    exons = fit_to_genome(job, exons)
    spans = (
        (gene, *span)
        for gene, parts in exons.items()
        for span in sorted({(exon.contig, exon.start, exon.end, exon.strand) for exon in parts})
    )
    job.write("exons", ["GeneID", "Chr", "Start", "End", "Strand"], spans)
    job.write("genes", ["gene_id", "symbol"], ((gene, symbols[gene] or gene) for gene in exons))
    sites = splice_sites(exons)
    job.output("splice_sites").write_text(
        "".join("\t".join(map(str, site)) + "\n" for site in sites), encoding="utf-8"
    )
    named = sum(map(bool, symbols.values()))
    job.findings.add(
        "annotation", "Annotation", f"{len(exons)} genes, {named} with a symbol; {len(sites)} splice sites."
    )


if __name__ == "__main__":
    run(main)
