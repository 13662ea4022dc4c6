summary: Join the samples' gene counts into one table with gene symbols.
aliases: [count table]
citations:
  - Liao Y et al. (2014) featureCounts. Bioinformatics 30:923.
env: tables
inputs:
  sample_counts: {kind: report, format: gene_counts, role: many}
  assignment: {kind: report, format: assignment, role: many}
  genes: {kind: table, doc: from gene_models}
outputs:
  counts:
    {kind: table, facts: {matrix: counts}, file: gene_counts.tsv, size: 0.3,
     doc: "Raw count table: gene_id, symbol, then a column for each sample"}
params:
  mixed_strandedness: {type: boolean, default: false, affects: check, doc: Allow libraries that differ in strandedness.}
findings:
  strandedness: the strandedness found, and the reads assigned to genes
  most_counted: the genes with the highest total counts
resources: {local: true}
script: count_matrix.py
