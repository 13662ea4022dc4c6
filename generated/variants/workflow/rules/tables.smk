# Answer a particular question, or filter, recode, join or reshape tables, with one
# DuckDB SELECT.
rule private_variants:
    input:
        table_genotypes="results/genotypes/genotypes.tsv",
        code=code_of("sql.py"),
    output:
        table="results/private_variants/result.tsv",
        findings="results/private_variants/findings.json",
    log:
        "logs/private_variants.log",
    group:
        "call"
    conda:
        "../envs/tables.yaml"
    container:
        software.image("tables")
    resources:
        **cluster.placement(),
        mem_mb=cluster.memory(1500, per_gb=5000),
        runtime=cluster.minutes(15, per_gb=5),
    params:
        table_genotypes_columns="chrom:text pos:integer ref:text alt:text type:text qual:number sample:text genotype:text alt_copies:integer depth:integer",
        settings=project.settings("private_variants"),
        tables="genotypes",
    script:
        "../scripts/sql.py"


# Answer a particular question, or filter, recode, join or reshape tables, with one
# DuckDB SELECT.
rule private_counts:
    input:
        table_candidates="results/private_variants/result.tsv",
        code=code_of("sql.py"),
    output:
        table="results/private_counts/result.tsv",
        findings="results/private_counts/findings.json",
    log:
        "logs/private_counts.log",
    group:
        "call"
    conda:
        "../envs/tables.yaml"
    container:
        software.image("tables")
    resources:
        **cluster.placement(),
        mem_mb=cluster.memory(1500, per_gb=5000),
        runtime=cluster.minutes(15, per_gb=5),
    params:
        settings=project.settings("private_counts"),
        tables="candidates",
    script:
        "../scripts/sql.py"
