# Record the size and SHA-256 of every input file.
rule checksums:
    input:
        files=project.all_inputs,
        code=code_of("checksums.py"),
    output:
        table="results/checksums.tsv",
    log:
        "logs/checksums.log",
    localrule: True
    conda:
        "../envs/tables.yaml"
    container:
        software.image("tables")
    params:
        files_names=project.all_input_names,
    script:
        "../scripts/checksums.py"


# Answer the question from the findings of all steps.
rule summary:
    input:
        align__trimming=project.files("results/align/{unit}.fastp.json"),
        align__flagstat=project.files("results/align/{unit}.flagstat.txt"),
        mark_duplicates__bam=project.files(
            "results/mark_duplicates/{sample}.bam",
        ),
        mark_duplicates__flagstat=project.files(
            "results/mark_duplicates/{sample}.flagstat.txt",
        ),
        alignment_report__mapping_table="results/alignment_report/mapping.tsv",
        call__raw_vcf="results/call/raw.vcf.gz",
        filter__vcf="results/filter/filtered.vcf.gz",
        genotypes__genotypes="results/genotypes/genotypes.tsv",
        variant_stats__variant_counts="results/variant_stats/variants_per_sample.tsv",
        private_variants__table="results/private_variants/result.tsv",
        private_counts__table="results/private_counts/result.tsv",
        check_reads__findings=project.files(
            "results/check_reads/{unit}.record.tsv",
        ),
        prepare_reference__findings="results/prepare_reference/record.tsv",
        bwa_index__findings="results/bwa_index/record.tsv",
        align__findings=project.files("results/align/{unit}.record.tsv"),
        mark_duplicates__findings=project.files(
            "results/mark_duplicates/{sample}.record.tsv",
        ),
        alignment_report__findings="results/alignment_report/findings.json",
        call__findings="results/call/record.tsv",
        filter__findings="results/filter/record.tsv",
        genotypes__findings="results/genotypes/record.tsv",
        variant_stats__findings="results/variant_stats/findings.json",
        private_variants__findings="results/private_variants/findings.json",
        private_counts__findings="results/private_counts/findings.json",
        checksums="results/checksums.tsv",
        outline="workflow/resources/outline.json",
        code=code_of("summary.py"),
    output:
        summary="results/summary.md",
        provenance="results/provenance.json",
    log:
        "logs/summary.log",
    localrule: True
    conda:
        "../envs/tables.yaml"
    container:
        software.image("tables")
    params:
        settings=lambda wildcards: config["steps"],
        snakemake=snakemake_version,
    script:
        "../scripts/summary.py"
