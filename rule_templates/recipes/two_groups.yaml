summary: A t-test or rank test of measurements between two groups.
aliases: [Welch, Mann-Whitney, Wilcoxon, compare means]
inputs:
  table: {kind: table}
  groups: {kind: table, optional: true}
steps:
  - id: two_group_test
    tool: two_group_test
    inputs: {table: table, groups: groups}
    why: Estimates the difference between the groups, and tests it.
reading:
  cues: ['t.?tests?', 'mann.whitney( u)?', 'wilcoxon', 'rank.sum', 'signed.rank', "welch('s)?"]
  weak_cues: ['differ(s|ent|ences?)?|compar\w+|<versus>|change[ds]?|(paired )?test']
  main: [two_group_test.test, two_group_test.group_summary]
  slots:
    method:
      choices:
        rank_test: ['mann.whitney( u)?', 'wilcoxon', 'rank.sum', 'signed.rank', 'non.?parametric', "(not|n't) normal(ly distributed)?"]
        t_test: ['t.?tests?', "welch('s)?"]
    equal_variance:
      choices:
        'false': ["(do not|don't|without|not) assum\\w+ equal variances?", '(assum\w+ )?unequal variances?', "welch('s)?"]
        'true': ['(assum\w+ )?(equal|pooled) variances?', "student('s)?"]
    independent_rows:
      choices: {'true': ['independent|unpaired|not paired']}
    pair_by:
      patterns: ['(paired|matched|pair|pairing|match) (~ by|on|within) <the> <column>']
      ask_if: 'paired|pairs|matched|signed.rank|(before|pre).? (and|to|vs|versus) (after|post)|(after|post) (vs|versus) (before|pre)|twice|repeated|cross.?over|same (patients?|subjects?|people|animals?|mice|individuals?)'
      names: '(patient|subject|participant|person|animal|mouse|donor|pair)([ _.]?id)?|id'
      ask: A paired test needs one row for each subject and condition. Which column names the subject?
    group:
      patterns:
        - '(between|across|by|according to|groups? :) <the> (two )?(levels of )?<column>'
        - '(between|compare|comparing|in) <the> <level> ~ (and|with|<versus>) <the> <a_level>'
        - '<level> ~ <versus> <the> <a_level>'
      mentioned: true
      ask: Which column holds the two groups?
    measures:
      mentioned: true
      ask: Which columns should be tested? Separate several with commas.
      unless_input: groups
    baseline:
      patterns:
        - '<versus> <the> <level>'
        - 'from <level> to <a_level>'
        - '<reference>( group| level)? (is|=|:) <the> <level>'
        - '<level> ~ <be> (the |my |our )?<reference>'
      prefer: control
    level:
      other_than: baseline
    alternative:
      choices: {two-sided: ['two.(sided|tailed)']}
      ask_if: 'one.(sided|tailed)'
      ask: For a one-sided test, is the group of interest expected to be greater or less than the baseline?
    alpha:
      patterns: ['(alpha|α|significance( level)?|fdr|p(.?values?)? (<|below|under)) <of> <number>', '<number> (significance( level)?|level|fdr)']
    confidence:
      patterns: ['<number> (confidence|cis?)']
  requests:
    - by: [two_group_test.test]
      phrases: ['p.?values?', 'confidence intervals?|cis?', 'effect sizes?', '(correct|adjust)\w* (it |them )?for multiple (testing|comparisons)', 'change[ds]?', '(mean )?differences?|differs?|different|higher|lower', 'significant(ly)?', 'statistics?', 'compare', 'degrees of freedom']
    - by: [two_group_test.group_summary]
      phrases: ['means?|averages?|medians?', 'standard deviations?|sds?', 'sample sizes?']
    - by: [two_group_test.boxes]
      phrases: ['box.?plots?', '(a|the) (plot|figure|graph)']
  words: [two, group, groups, arm, arms, measurement, measurements, biomarker, biomarkers, marker, markers, gene, genes, protein, proteins,
    metabolites, features, compared, comparing, comparison, statistically, statistical, than, conditions, expression, outcome, measured, heavier, larger, smaller, greater, skewed, affect, baseline, treatment]
  beyond: ['one.sample|anova|ancova|kruskal|chi.?squared?|fisher|regression|correlat\w+|equivalence|non.?inferiority|survival|variances? differ\w*|proportions?|gain|ratio|baseline.adjusted']
