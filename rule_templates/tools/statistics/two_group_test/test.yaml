# The values are those of t.test and wilcox.test in R 4.2.
example: two-groups
steps:
  - id: student
    tool: two_group_test
    inputs: {table: pressure}
    params: {measures: [systolic], group: arm, baseline: placebo, equal_variance: true, alternative: less}
  - id: ranks
    tool: two_group_test
    inputs: {table: pressure}
    params: {measures: [systolic, age], group: arm, baseline: placebo, method: rank_test}
  - id: couples
    tool: sql
    inputs: {pressure: pressure}
    params:
      title: Neighbours as pairs, in another order
      query: SELECT substr(patient, 2)::INTEGER // 2 AS couple, arm, systolic FROM pressure ORDER BY systolic
  - id: paired
    tool: two_group_test
    inputs: {table: couples.table}
    params: {measures: [systolic], group: arm, baseline: placebo, pair_by: couple}
    each: {t: {method: t_test}, ranks: {method: rank_test}}
expect:
  two_group_test/tests.tsv: ['^systolic\t30\t29\t142.81\d*\t132.42\d*\t\S+\t-16.092\d*\t-4.685\d*\t\S+\t-3.654\d*\t\S+\t0.000597']
  student/tests.tsv: ['\t-inf\t-5.656\d*\t\S+\t-3.670\d*\t57\t0.000267']
  ranks/tests.tsv: ['^systolic\t.*\t-10.65\t-16.5\t-5.(1|099)\d*\t\S+\t212.5\tNA\t0.000762\d*\t0.00152']
  paired/t.tests.tsv: ['^systolic\t29\t29\t.*\t-10.644\d*\t-16.057\d*\t-5.23\d*\t\S+\t-4.028\d*\t28\t0.000389']
  paired/ranks.tests.tsv: ['\t-11.(1|099\d*)\t.*\t62.5\tNA\t0.000802']
