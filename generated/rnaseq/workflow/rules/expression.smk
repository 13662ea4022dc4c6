# Infer each library's strandedness, and count its reads or pairs per gene with
# featureCounts.
rule count:
    input:
        bams=project.files("results/align/{unit}.sorted.bam"),
        bams_csi=project.files("results/align/{unit}.sorted.bam.csi"),
        exons="results/gene_models/exons.saf",
        job_sh="workflow/scripts/job.sh",
        shares_sh="workflow/scripts/shares.sh",
        counting_sh="workflow/scripts/counting.sh",
    output:
        sample_counts="results/count/{sample}.counts.txt",
        assignment="results/count/{sample}.assignment.txt",
        findings="results/count/{sample}.record.tsv",
    log:
        "logs/count/{sample}.log",
    group:
        "align"
    conda:
        "../envs/subread.yaml"
    container:
        software.image("subread")
    threads: cluster.threads(4, mb_each=20)
    resources:
        **cluster.placement(),
        mem_mb=cluster.memory(1500, per_thread=300),
        runtime=cluster.minutes(10, per_gb=5),
    params:
        strandedness=project.setting("count", "strandedness"),
        min_assigned=project.setting("count", "min_assigned"),
        sample=project.names("sample"),
    shell:
        r"""
        source {input.job_sh:q} {log:q} {output.findings:q}
        source {input.shares_sh:q}
        source {input.counting_sh:q}
        record_versions featureCounts samtools
        for bam in {input.bams:q}; do
            count_library "$bam" {input.exons:q} {params.strandedness:q} {threads} {params.sample:q}
            tail -n +3 "$scratch/counts" | cut -f 1,7 >>{output.sample_counts:q}
            cat "$scratch/assignment" >>{output.assignment:q}
        done
        require_filled {output.sample_counts:q} {output.assignment:q}
        require_assigned {output.assignment:q} {params.min_assigned:q} {params.sample:q}
        """


# Join the samples' gene counts into one table with gene symbols.
rule count_matrix:
    input:
        sample_counts=project.files("results/count/{sample}.counts.txt"),
        assignment=project.files("results/count/{sample}.assignment.txt"),
        genes="results/gene_models/genes.tsv",
        code=code_of("count_matrix.py"),
    output:
        counts="results/count_matrix/gene_counts.tsv",
        findings="results/count_matrix/findings.json",
    log:
        "logs/count_matrix.log",
    localrule: True
    conda:
        "../envs/tables.yaml"
    container:
        software.image("tables")
    params:
        sample_counts_names=project.names("sample"),
        assignment_names=project.names("sample"),
        settings=project.settings("count_matrix"),
    script:
        "../scripts/count_matrix.py"


# Test each gene for differential expression between two conditions with PyDESeq2, from
# raw counts.
rule de:
    input:
        counts="results/count_matrix/gene_counts.tsv",
        samples=project.sample_table,
        code=code_of("deseq2.py"),
    output:
        results="results/de/all_genes.tsv",
        significant="results/de/significant_genes.tsv",
        normalised="results/de/normalised_counts.tsv",
        volcano_plot="results/de/volcano.png",
        findings="results/de/findings.json",
    log:
        "logs/de.log",
    conda:
        "../envs/expression.yaml"
    container:
        software.image("expression")
    threads: cluster.threads(4, mb_each=0.2)
    resources:
        **cluster.placement(),
        mem_mb=cluster.memory(3000, per_gb=50000),
        runtime=cluster.minutes(15, per_gb=2000),
    params:
        settings=project.settings("de"),
    script:
        "../scripts/deseq2.py"
