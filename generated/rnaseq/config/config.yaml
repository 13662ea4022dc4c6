# Change a value and run snakemake again: only the steps that it affects are redone.

# The folder that all input paths start from. The first one that exists is used.
data_dir:
  - ../../examples/rnaseq

inputs:
  genome: data/genome.fa
  genes: data/genes.gtf

# The columns of samples.tsv that form groups, and that name each case's control.
samples:
  group_by: null
  control_by: null

limits:
  # A job that uses no CPU, does no I/O and prints nothing for this long is ended.
  idle_minutes: 10

steps:
  # Trim RNA-seq reads with fastp and align them across splice sites with HISAT2, in one stream.
  align:
    # Reads shorter than this after trimming are dropped.
    min_length: 15
    # Trim read ends below this Phred quality; 0 trims only adapters.
    end_quality: 0
    # Stop if a smaller share of the reads aligns.
    min_mapped: 0.3
    # Stop if a smaller share of the aligned pairs lies on opposite strands of one sequence.
    min_paired: 0.7
    # Megabytes sorted in memory at a time.
    sort_mb: 400

  # Infer each library's strandedness, and count its reads or pairs per gene with featureCounts.
  count:
    # A stated value is checked against the data. dUTP and TruSeq Stranded kits are reverse. One
    # of: auto, unstranded, forward, reverse.
    strandedness: auto
    # Stop if a smaller share of a library is assigned to genes.
    min_assigned: 0.1

  # Join the samples' gene counts into one table with gene symbols.
  count_matrix:
    # Allow libraries that differ in strandedness.
    mixed_strandedness: false

  # Test each gene for differential expression between two conditions with PyDESeq2, from raw
  # counts.
  de:
    # The column with the conditions.
    factor: condition
    # The condition of interest; a positive fold change is higher here.
    level: heat
    # The condition that it is compared with.
    baseline: control
    # Columns to correct for, such as batch, or subject for a paired design.
    covariates: []
    # For covariates coded as numbers: number or category.
    scales: {}
    # Genes with an adjusted p-value below this are significant.
    fdr: 0.05
    # Significant genes must also change by at least this much.
    min_log2_fold_change: 0
    # Genes listed in the summary.
    top: 10
    # The counts are fractional estimates from Salmon or RSEM, to be rounded.
    estimated: false
    # Use samples as labelled even if they look swapped or failed.
    accept_samples: false
