summary: Compare measurements between two groups with a t-test or a rank test, paired or not.
aliases: [t-test, Welch, Student, Mann-Whitney, Wilcoxon, difference in means]
citations:
  - Virtanen P et al. (2020) SciPy 1.0. Nat Methods 17:261.
env: statistics
modules: [scipy, pandas, matplotlib]
inputs:
  table: {kind: table, doc: "one row an observation, or with `groups`, features in rows and samples in columns"}
  groups: {kind: table, optional: true, doc: "a separate sheet of samples and their groups, joined by name"}
outputs:
  tests:
    kind: table
    doc: Test results; the difference is level minus baseline
    file: tests.tsv
    columns:
      {measure: text, n_baseline: integer, n_level: integer, mean_baseline: number, mean_level: number,
       difference: number, lower: number, upper: number, effect_size: number, statistic: number, df: number,
       p_value: number, adjusted_p: number}
  box_plot: {kind: figure, doc: Box plot, file: box_plot.png}
params:
  measures: {type: columns, of: [table, groups], holds: numbers, doc: "The columns to test. For a matrix, its rows; empty tests them all."}
  group: {type: column, of: [groups, table], holds: categories, required: true, doc: The column with the groups.}
  level: {type: level, column: group, doc: The group of interest; needed if there are more than two.}
  baseline: {type: level, column: group, doc: The group that it is compared with; otherwise the first in order.}
  method: {type: choice, choices: [t_test, rank_test], default: t_test, doc: "rank_test is Mann-Whitney, or Wilcoxon's signed-rank test if paired."}
  equal_variance: {type: boolean, default: false, doc: Student's t-test instead of Welch's.}
  pair_by: {type: column, of: [groups, table], doc: "For a paired test, the column that names the subject."}
  alternative: {type: choice, choices: [two-sided, greater, less], default: two-sided, doc: Greater means level above baseline.}
  alpha: {type: number, default: 0.05, min: 0, max: 1, doc: "The significance level; with several measures, the FDR."}
  labels: {type: labels, of: [groups, table], doc: "Words for coded levels, by column and code."}
  confidence: {type: number, default: 0.95, min: 0.5, max: 0.999, doc: The level of confidence intervals.}
  independent_rows: {type: boolean, default: false, affects: check, doc: Rows with the same id are different subjects.}
findings:
  test: the difference with its interval, effect size and p-value
  group_summary: n, mean, SD and median of each group
  boxes: the box plot
resources:
  mem_mb: {base: 1500, per_gb: 30000}
script: two_group_test.py
precheck: joins
