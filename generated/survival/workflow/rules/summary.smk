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
        kaplan_meier__estimates="results/kaplan_meier/survival.tsv",
        kaplan_meier__survival_plot="results/kaplan_meier/kaplan_meier.png",
        cox__coefficients="results/cox/hazard_ratios.tsv",
        cox__forest_plot="results/cox/forest.png",
        kaplan_meier__findings="results/kaplan_meier/findings.json",
        cox__findings="results/cox/findings.json",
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
