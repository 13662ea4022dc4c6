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
        de__results="results/de/all_genes.tsv",
        de__significant="results/de/significant_genes.tsv",
        de__normalised="results/de/normalised_counts.tsv",
        de__volcano_plot="results/de/volcano.png",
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
