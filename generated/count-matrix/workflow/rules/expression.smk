# Test each gene for differential expression between two conditions with PyDESeq2, from
# raw counts.
rule de:
    input:
        counts=project.input("counts"),
        samples=project.input("table"),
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
