# Change a value and run snakemake again: only the steps that it affects are redone.

# The folder that all input paths start from. The first one that exists is used.
data_dir:
  - ../../examples/two-groups

inputs:
  pressure: data/pressure.csv

limits:
  # A job that uses no CPU, does no I/O and prints nothing for this long is ended.
  idle_minutes: 10

steps:
  # Compare measurements between two groups with a t-test or a rank test, paired or not.
  two_group_test:
    # The columns to test. For a matrix, its rows; empty tests them all.
    measures:
      - systolic
    # The column with the groups.
    group: arm
    # The group of interest; needed if there are more than two.
    level: drug
    # The group that it is compared with; otherwise the first in order.
    baseline: placebo
    # rank_test is Mann-Whitney, or Wilcoxon's signed-rank test if paired. One of: t_test,
    # rank_test.
    method: t_test
    # Student's t-test instead of Welch's.
    equal_variance: false
    # For a paired test, the column that names the subject.
    pair_by: null
    # Greater means level above baseline. One of: two-sided, greater, less.
    alternative: two-sided
    # The significance level; with several measures, the FDR.
    alpha: 0.05
    # Words for coded levels, by column and code.
    labels: {}
    # The level of confidence intervals.
    confidence: 0.95
    # Rows with the same id are different subjects.
    independent_rows: false
