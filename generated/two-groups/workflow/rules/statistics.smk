# Compare measurements between two groups with a t-test or a rank test, paired or not.
rule two_group_test:
    input:
        table=project.input("pressure"),
        code=code_of("two_group_test.py"),
    output:
        tests="results/two_group_test/tests.tsv",
        box_plot="results/two_group_test/box_plot.png",
        findings="results/two_group_test/findings.json",
    log:
        "logs/two_group_test.log",
    conda:
        "../envs/statistics.yaml"
    container:
        software.image("statistics")
    resources:
        **cluster.placement(),
        mem_mb=cluster.memory(1500, per_gb=30000),
        runtime=cluster.minutes(15),
    params:
        settings=project.settings("two_group_test"),
    script:
        "../scripts/two_group_test.py"
