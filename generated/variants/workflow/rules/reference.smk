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


# Build the BWA index of a reference genome.
rule bwa_index:
    input:
        reference="results/prepare_reference/genome.fa",
        reference_fai="results/prepare_reference/genome.fa.fai",
        job_sh="workflow/scripts/job.sh",
        files_sh="workflow/scripts/files.sh",
        indexes_sh="workflow/scripts/indexes.sh",
    output:
        index=directory("results/bwa_index/index"),
        findings="results/bwa_index/record.tsv",
    log:
        "logs/bwa_index.log",
    group:
        "prepare_reference"
    conda:
        "../envs/bwa.yaml"
    container:
        software.image("bwa")
    resources:
        **cluster.placement(),
        mem_mb=cluster.memory(1000, per_gb=2000),
        runtime=cluster.minutes(15, per_gb=60),
    shell:
        r"""
        source {input.job_sh:q} {log:q} {output.findings:q}
        source {input.files_sh:q}
        source {input.indexes_sh:q}
        record_versions bwa
        build_or_reuse {output.index:q} {input.reference:q} is_whole_bwa \
            bwa index -p {output.index:q}/genome {input.reference:q}
        require_filled {output.index:q}
        """
