"""Small simulated data sets with planted answers, for the examples, tests and benchmarks."""

import gzip
import random

COMPLEMENT = str.maketrans("ACGT", "TGCA")
OTHER_BASE = dict(zip("ACGT", "GTAC", strict=True))
READ_LENGTH = 100


def reverse_complement(bases):
    return bases.translate(COMPLEMENT)[::-1]


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(text.encode(), 1, mtime=0) if path.suffix == ".gz" else text.encode())


def write_rows(path, rows):
    separator = "," if path.suffix == ".csv" else "\t"
    write(path, "".join(separator.join(map(str, row)) + "\n" for row in rows))


def write_fasta(path, contigs):
    lines = (
        line
        for name, bases in contigs.items()
        for line in [f">{name}", *(bases[i : i + 60] for i in range(0, len(bases), 60))]
    )
    write(path, "\n".join(lines) + "\n")


def write_reads(stem, fragments, paired=True, ending="_R{}.fastq.gz"):
    for mate in (1, 2)[: 1 + paired]:
        reads = (
            (fragment if mate == 1 else reverse_complement(fragment))[:READ_LENGTH] for fragment in fragments
        )
        records = (
            f"@read{number}/{mate}\n{read}\n+\n{'I' * len(read)}\n" for number, read in enumerate(reads)
        )
        write(stem.with_name(stem.name + ending.format(mate)), "".join(records))


def fragment_of(rng, sequence):
    length = rng.randrange(220, 320)
    start = rng.randrange(len(sequence) - length)
    return sequence[start : start + length]


def dna_fragments(rng, haplotypes, depth):
    count = depth * len(haplotypes[0]) // (2 * READ_LENGTH)
    fragments = (fragment_of(rng, haplotypes[number % len(haplotypes)]) for number in range(count))
    return [fragment if rng.random() < 0.5 else reverse_complement(fragment) for fragment in fragments]


def mutate(sequence, snps, deletions=()):
    bases = list(sequence)
    for position in snps:
        bases[position - 1] = OTHER_BASE[bases[position - 1]]
    for position in deletions:
        bases[position : position + 3] = [""] * 3
    return "".join(bases)


def variants(folder):
    """A trio. The mother has 6 SNPs, the father 4 and an indel, the child 7, of which chr2:3000 is new."""
    rng = random.Random(1)
    genome = {name: "".join(rng.choices("ACGT", k=6000)) for name in ("chr1", "chr2")}
    write_fasta(folder / "genome.fa", genome)
    passed_by_mother, passed_by_father = {"chr1": [1000, 2000], "chr2": [1000, 2000]}, {"chr1": [1500, 2500]}
    people = {
        "mother": [(passed_by_mother, {}), ({"chr1": [4000, 5000]}, {})],
        "father": [(passed_by_father, {}), ({"chr2": [4000, 5000]}, {"chr1": [3500]})],
        "child": [(passed_by_mother, {}), (passed_by_father | {"chr2": [3000]}, {})],
    }
    for person, copies in people.items():
        fragments = []
        for name, bases in genome.items():
            haplotypes = [
                mutate(bases, snps.get(name, []), deletions.get(name, [])) for snps, deletions in copies
            ]
            fragments += dna_fragments(rng, haplotypes, depth=40)
        # The child was sequenced on two lanes.
        rng.shuffle(fragments)
        lanes = {"_L001": fragments[::2], "_L002": fragments[1::2]} if person == "child" else {"": fragments}
        for lane, part in lanes.items():
            write_reads(folder / "reads" / f"{person}{lane}", part)


def cohort(folder, samples, contigs, length, depth):
    """Unrelated people, each with a random half of the SNPs that lie every 500 bases."""
    rng = random.Random(2)
    genome = {f"chr{number + 1}": "".join(rng.choices("ACGT", k=length)) for number in range(contigs)}
    write_fasta(folder / "genome.fa", genome)
    for number in range(samples):
        fragments = []
        for bases in genome.values():
            haplotypes = [
                mutate(bases, [p for p in range(500, length, 500) if rng.random() < 0.3]) for _ in range(2)
            ]
            fragments += dna_fragments(rng, haplotypes, depth)
        write_reads(folder / "reads" / f"person{chr(65 + number % 26) * (1 + number // 26)}", fragments)


def rnaseq(folder, strand="reverse", paired=True):
    """40 two-exon genes. In heat, GENE0 and GENE1 are 8 times higher, and GENE2 is 8 times lower."""
    rng = random.Random(3)
    genome, lines, transcripts = "", [], []
    for number in range(40):
        first, intron, second, gap = ("".join(rng.choices("ACGT", k=size)) for size in (400, 200, 400, 300))
        sense = "+-"[number % 2]
        intron = f"GT{intron}AG" if sense == "+" else f"CT{intron}AC"
        for start in (len(genome) + 1, len(genome) + len(first + intron) + 1):
            names = f'gene_id "G{number:03}"; transcript_id "T{number:03}"; gene_name "GENE{number}";'
            lines.append(["chr1", "simulated", "exon", start, start + 399, ".", sense, ".", names])
        genome += first + intron + second + gap
        transcripts.append(first + second if sense == "+" else reverse_complement(first + second))
    write_fasta(folder / "genome.fa", {"chr1": genome})
    write_rows(folder / "genes.gtf", lines)
    sheet = [[f"s{number + 1}", "heat" if number % 2 else "control"] for number in range(6)]
    write_rows(folder / "samples.tsv", [["sample", "condition"], *sheet])
    for sample, condition in sheet:
        fragments = []
        for number, transcript in enumerate(transcripts):
            change = {0: 8, 1: 8, 2: 1 / 8}.get(number, 1) if condition == "heat" else 1
            count = round((40 + 3 * number) * change * rng.lognormvariate(0, 0.15))
            fragments += (fragment_of(rng, transcript) for _ in range(count))
        flipped = {"reverse": 1, "forward": 0, "unstranded": 0.5}[strand]
        fragments = [
            reverse_complement(fragment) if rng.random() < flipped else fragment for fragment in fragments
        ]
        write_reads(folder / "reads" / sample, fragments, paired)


def count_matrix(folder):
    """600 genes in 12 samples. In KO, gene0 to gene9 are 6 times higher and gene10 to gene19 are 6 times lower."""
    rng = random.Random(4)
    sheet = [[f"S{number + 1}", "KO" if number % 2 else "WT", "ab"[number // 6]] for number in range(12)]
    write_rows(folder / "samples.csv", [["sample", "genotype", "batch"], *sheet])
    # Sorted as text, the columns are in another order than the sheet's rows.
    columns = sorted(sheet)
    rows = [["gene", *(name for name, _, _ in columns)]]
    for number in range(600):
        mean, batch_effect = rng.uniform(100, 2000), rng.lognormvariate(0, 0.5)
        change = 6 if number < 10 else 1 / 6 if number < 20 else 1
        means = (
            mean * (change if kind == "KO" else 1) * (batch_effect if batch == "b" else 1)
            for _, kind, batch in columns
        )
        rows.append([f"gene{number}", *(round(value * rng.lognormvariate(0, 0.15)) for value in means)])
    write_rows(folder / "counts.tsv", rows)


def two_groups(folder):
    """The drug lowers systolic pressure by 8 on average. One value is missing."""
    rng = random.Random(5)
    rows = [["patient", "arm", "age", "systolic"]]
    for number in range(60):
        arm = "drug" if number % 2 else "placebo"
        pressure = round(rng.gauss(142 - 8 * (arm == "drug"), 9), 1)
        rows.append([f"P{number:03}", arm, 40 + int(35 * rng.random()), "NA" if number == 7 else pressure])
    write_rows(folder / "pressure.csv", rows)
