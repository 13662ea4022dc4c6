# What this project was made from. After a change, run: agentflow compile plan.yaml
format: 1
question: |-
  Raw counts are in data/counts.tsv and the sample sheet is data/samples.csv. Which genes change in
  knockout versus wild type, adjusting for batch? Use an FDR of 1% and show the top 15 genes and a volcano plot.
planner: local
inputs:
  counts: data/counts.tsv
  table: data/samples.csv
steps:
  - id: de
    tool: deseq2
    inputs:
      counts: counts
      samples: table
    params:
      fdr: 0.01
      top: 15.0
      covariates:
        - batch
      factor: genotype
      baseline: WT
      level: KO
    why: A negative binomial model suits counts with few replicates.
answers:
  - request: Which genes change in knockout versus wild type, adjusting for batch
    by:
      - de.changed_genes
      - de.top_genes
      - de.results
  - request: Use an FDR of 1% and show the top 15 genes and a volcano plot
    by:
      - de.changed_genes
      - de.top_genes
      - de.results
      - de.volcano
