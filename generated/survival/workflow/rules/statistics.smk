# Draw Kaplan-Meier curves, with median survival and the log-rank test between groups.
rule kaplan_meier:
    input:
        table=project.input("gbsg2"),
        code=code_of("kaplan_meier.py"),
    output:
        estimates="results/kaplan_meier/survival.tsv",
        survival_plot="results/kaplan_meier/kaplan_meier.png",
        findings="results/kaplan_meier/findings.json",
    log:
        "logs/kaplan_meier.log",
    conda:
        "../envs/statistics.yaml"
    container:
        software.image("statistics")
    resources:
        **cluster.placement(),
        mem_mb=cluster.memory(1500, per_gb=30000),
        runtime=cluster.minutes(15),
    params:
        settings=project.settings("kaplan_meier"),
    script:
        "../scripts/kaplan_meier.py"


# Fit a Cox proportional hazards model, and check its assumption.
rule cox:
    input:
        table=project.input("gbsg2"),
        code=code_of("cox.py"),
    output:
        coefficients="results/cox/hazard_ratios.tsv",
        forest_plot="results/cox/forest.png",
        findings="results/cox/findings.json",
    log:
        "logs/cox.log",
    conda:
        "../envs/statistics.yaml"
    container:
        software.image("statistics")
    resources:
        **cluster.placement(),
        mem_mb=cluster.memory(1500, per_gb=30000),
        runtime=cluster.minutes(15),
    params:
        settings=project.settings("cox"),
    script:
        "../scripts/cox.py"
