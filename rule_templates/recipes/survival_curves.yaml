summary: Kaplan-Meier curves, median survival and the log-rank test.
aliases: [survival plot, compare survival between groups, live longer]
include: [follow_up]
steps:
  - id: kaplan_meier
    tool: kaplan_meier
    inputs: {table: table}
    why: Describes survival without a model, allowing for censoring.
reading:
  cues: ['kaplan.meier|(?-i:KM)', 'survival (curves?|plots?)', 'log.?rank', 'median (overall )?survival']
  weak_cues: ['<survival>']
  priority: 2
  main: [kaplan_meier.medians, kaplan_meier.log_rank, kaplan_meier.curves]
  slots:
    group:
      patterns:
        - '(curves?|plots?|survival|meier|km|test|differs?|analysis|estimates?) ~ ((split|stratified|grouped|separately) )?(by|for|between|across|according to|in each) <the> (levels? of |two )?<column>'
        - '(between|compare|comparing|for|of|in) <the> <level> ~ (and|with|<versus>) <the> <a_level>'
        - '<level> ~ <versus> <the> <a_level>'
      mentioned: true
      ask_if: 'log.?rank|compare|between|differ\w*|groups?|arms?|by|<versus>|improves?|longer|sooner|better|worse'
      ask: Which column holds the groups to compare?
    groups:
      patterns: ['(between|compare|comparing|for|of|in) <the> <level> ~ and <the> <level>(?!,| and| <versus>)', '(?<!and )(?<!, )<level> ~ <versus> <the> <level>']
    times:
      patterns: ['(survival|alive|surviving|rates?|probability) (by \S+ )?(at|after) <durations>', '<durations> ~ (survival|os|pfs)']
      of: time
      answered_by: [kaplan_meier.survival_at]
    baseline:
      patterns: ['<versus> <the> <level>', '<level> ~ <be> (the |my |our )?<reference>']
      prefer: control
  requests:
    - by: [kaplan_meier.medians]
      phrases: ['medians?( overall)?( survival)?( times?)?', 'confidence intervals?|cis?']
    - by: [kaplan_meier.log_rank]
      phrases: ['log.?rank', 'p.?values?', 'differ(s|ent|ence)?', 'compare', 'hazard ratio', 'longer|better|worse|shorter']
    - by: [kaplan_meier.curves]
      phrases: ['curves?', '<figure>', '(numbers? )?at.risk( table)?|risk table']
  words: [compared, comparing, rate, rates, probability, comparison, live, estimates, split, grouped]
