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
        gene_models__exons="results/gene_models/exons.saf",
        gene_models__splice_sites="results/gene_models/splice_sites.tsv",
        gene_models__genes="results/gene_models/genes.tsv",
        align__bam=project.files("results/align/{unit}.sorted.bam"),
        align__trimming=project.files("results/align/{unit}.fastp.json"),
        align__flagstat=project.files("results/align/{unit}.flagstat.txt"),
        alignment_report__mapping_table="results/alignment_report/mapping.tsv",
        count__sample_counts=project.files("results/count/{sample}.counts.txt"),
        count__assignment=project.files("results/count/{sample}.assignment.txt"),
        count_matrix__counts="results/count_matrix/gene_counts.tsv",
        de__results="results/de/all_genes.tsv",
        de__significant="results/de/significant_genes.tsv",
        de__normalised="results/de/normalised_counts.tsv",
        de__volcano_plot="results/de/volcano.png",
        prepare_reference__findings="results/prepare_reference/record.tsv",
        gene_models__findings="results/gene_models/findings.json",
        check_reads__findings=project.files(
            "results/check_reads/{unit}.record.tsv",
        ),
        hisat2_index__findings="results/hisat2_index/record.tsv",
        align__findings=project.files("results/align/{unit}.record.tsv"),
        alignment_report__findings="results/alignment_report/findings.json",
        count__findings=project.files("results/count/{sample}.record.tsv"),
        count_matrix__findings="results/count_matrix/findings.json",
        de__findings="results/de/findings.json",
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
