# Change a value and run snakemake again: only the steps that it affects are redone.

# The folder that all input paths start from. The first one that exists is used.
data_dir:
  - ../../examples/count-matrix

inputs:
  counts: data/counts.tsv
  table: data/samples.csv

limits:
  # A job that uses no CPU, does no I/O and prints nothing for this long is ended.
  idle_minutes: 10

steps:
  # Test each gene for differential expression between two conditions with PyDESeq2, from raw
  # counts.
  de:
    # The column with the conditions.
    factor: genotype
    # The condition of interest; a positive fold change is higher here.
    level: KO
    # The condition that it is compared with.
    baseline: WT
    # Columns to correct for, such as batch, or subject for a paired design.
    covariates:
      - batch
    # For covariates coded as numbers: number or category.
    scales: {}
    # Genes with an adjusted p-value below this are significant.
    fdr: 0.01
    # Significant genes must also change by at least this much.
    min_log2_fold_change: 0
    # Genes listed in the summary.
    top: 15
    # The counts are fractional estimates from Salmon or RSEM, to be rounded.
    estimated: false
    # Use samples as labelled even if they look swapped or failed.
    accept_samples: false
