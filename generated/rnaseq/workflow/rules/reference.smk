# Unpack a reference genome and index it.
rule prepare_reference:
    input:
        sequences=project.input("genome"),
        job_sh="workflow/scripts/job.sh",
    output:
        reference="results/prepare_reference/genome.fa",
        reference_fai="results/prepare_reference/genome.fa.fai",
        findings="results/prepare_reference/record.tsv",
    log:
        "logs/prepare_reference.log",
    group:
        "prepare_reference"
    conda:
        "../envs/htslib.yaml"
    container:
        software.image("htslib")
    resources:
        **cluster.placement(),
        mem_mb=cluster.memory(1000),
        runtime=cluster.minutes(10, per_gb=10),
    shell:
        r"""
        source {input.job_sh:q} {log:q} {output.findings:q}
        record_versions samtools
        name=$(original {input.sequences:q})
        # Windows line ends and a byte order mark would become part of names.
        gzip -cdf <{input.sequences:q} | tr -d '\r\357\273\277' | grep . >{output.reference:q} \
            || stop "$name is cut short or damaged. Copy or download it again."
        grep -n '^>' {output.reference:q} >"$scratch/headers"
        awk '{{ line = $0 + 0; sub(/^[0-9]+:> */, "") }} seen[$1]++ || (NR > 1 && line == last + 1) {{ exit 1 }}
            {{ last = line }}' "$scratch/headers" \
            || stop "$name has two sequences with the same name, or an empty one."
        samtools faidx {output.reference:q} \
            || stop "$name cannot be indexed. Within a sequence, all lines but the last must be equally long."
        require_filled {output.reference:q}
        require_filled {output.reference_fai:q}
        (("$(wc -l <"$scratch/headers")" == "$(wc -l <{output.reference_fai:q})")) \
            || bad_output "The index of $name lacks some of its sequences."
        """


# Read exons, splice sites and gene symbols from a GTF or GFF3, and check them against
# the genome.
rule gene_models:
    input:
        annotation=project.input("genes"),
        reference="results/prepare_reference/genome.fa",
        reference_fai="results/prepare_reference/genome.fa.fai",
        code=code_of("gene_models.py"),
    output:
        exons="results/gene_models/exons.saf",
        splice_sites="results/gene_models/splice_sites.tsv",
        genes="results/gene_models/genes.tsv",
        findings="results/gene_models/findings.json",
    log:
        "logs/gene_models.log",
    group:
        "prepare_reference"
    conda:
        "../envs/tables.yaml"
    container:
        software.image("tables")
    resources:
        **cluster.placement(),
        mem_mb=cluster.memory(1500, per_gb=4000, of="annotation"),
        runtime=cluster.minutes(10, per_gb=2, of="annotation"),
    params:
        may_be_empty="splice_sites",
    script:
        "../scripts/gene_models.py"


# Build the HISAT2 index of a reference genome.
rule hisat2_index:
    input:
        reference="results/prepare_reference/genome.fa",
        reference_fai="results/prepare_reference/genome.fa.fai",
        job_sh="workflow/scripts/job.sh",
        files_sh="workflow/scripts/files.sh",
        indexes_sh="workflow/scripts/indexes.sh",
    output:
        index=directory("results/hisat2_index/index"),
        findings="results/hisat2_index/record.tsv",
    log:
        "logs/hisat2_index.log",
    group:
        "prepare_reference"
    conda:
        "../envs/hisat2.yaml"
    container:
        software.image("hisat2")
    threads: cluster.threads(8, mb_each=5)
    resources:
        **cluster.placement(),
        mem_mb=cluster.memory(1500, per_gb=4000),
        runtime=cluster.minutes(15, per_gb=40),
    shell:
        r"""
        source {input.job_sh:q} {log:q} {output.findings:q}
        source {input.files_sh:q}
        source {input.indexes_sh:q}
        record_versions hisat2-build hisat2
        build_or_reuse {output.index:q} {input.reference:q} is_whole_hisat2 \
            hisat2-build --threads {threads} {input.reference:q} {output.index:q}/genome
        require_filled {output.index:q}
        """
