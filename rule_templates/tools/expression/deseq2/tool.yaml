summary: Test each gene for differential expression between two conditions with PyDESeq2, from raw counts.
aliases: [DESeq2, DEG, genes that change, up- and down-regulated, volcano plot]
citations:
  - Muzellec B et al. (2023) PyDESeq2. Bioinformatics 39:btad547.
  - Love MI et al. (2014) DESeq2. Genome Biol 15:550.
env: expression
modules: [pydeseq2]
inputs:
  counts:
    kind: table
    facts: {matrix: counts}
    waived_by: estimated
    doc: genes in rows, samples in columns
    hint: >-
      The test needs raw counts; normalised values (TPM, FPKM, CPM, logs) would give wrong p-values, even if rounded.
      For the fractional counts of Salmon or RSEM, use --set estimated=true.
  samples: {kind: table, doc: "one row a sample, joined by name"}
outputs:
  results:
    kind: table
    doc: Full results table, with all genes
    file: all_genes.tsv
    columns: &columns
      {gene_id: text, symbol: text, base_mean: number, log2_fold_change: number, standard_error: number,
       statistic: number, p_value: number, adjusted_p: number, direction: text}
  significant: {kind: table, doc: Significant genes; direction is up or down, file: significant_genes.tsv, columns: *columns}
  normalised: {kind: table, facts: {matrix: normalised}, doc: Normalised counts, file: normalised_counts.tsv}
  volcano_plot: {kind: figure, doc: Volcano plot, file: volcano.png}
params:
  factor: {type: column, of: [samples], holds: categories, required: true, doc: The column with the conditions.}
  level: {type: level, column: factor, required: true, doc: The condition of interest; a positive fold change is higher here.}
  baseline: {type: level, column: factor, required: true, doc: The condition that it is compared with.}
  covariates: {type: columns, of: [samples], doc: "Columns to correct for, such as batch, or subject for a paired design."}
  scales: {type: scales, column: covariates, doc: "For covariates coded as numbers: number or category."}
  fdr: {type: number, default: 0.05, min: 0, max: 1, doc: Genes with an adjusted p-value below this are significant.}
  min_log2_fold_change: {type: number, default: 0, min: 0, doc: Significant genes must also change by at least this much.}
  top: {type: integer, default: 10, min: 1, max: 500, affects: technique, doc: Genes listed in the summary.}
  estimated: {type: boolean, default: false, affects: check, doc: "The counts are fractional estimates from Salmon or RSEM, to be rounded."}
  accept_samples: {type: boolean, default: false, affects: check, doc: Use samples as labelled even if they look swapped or failed.}
findings:
  changed_genes: how many genes go up and down
  top_genes: the genes with the smallest p-values
  volcano: the volcano plot
  libraries: size factors and similarity of the samples
resources:
  threads: 4
  mb_per_thread: 0.2
  mem_mb: {base: 3000, per_gb: 50000}
  runtime: {base: 15, per_gb: 2000}
script: deseq2.py
precheck: count_design
