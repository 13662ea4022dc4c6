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
        two_group_test__tests="results/two_group_test/tests.tsv",
        two_group_test__box_plot="results/two_group_test/box_plot.png",
        two_group_test__findings="results/two_group_test/findings.json",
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
