summary: Words for follow-up times and events.
inputs:
  table: {kind: table}
reading:
  # With censored times, a Wilcoxon test is not the one for two groups.
  excludes: [two_groups]
  slots:
    time:
      patterns:
        - '<column> (is|are|holds|gives|has|=|as|:) ~ (follow.?up|(survival|observation) time|time( to)?|days|months|years|weeks)(?! old)'
        - '(follow.?up( time)?|survival time|time( column| variable)?) (is in|is|in|=|:|\() (column )?<column>'
      names: >-
        ((overall.)?(os|pfs|dfs|rfs|dss|efs|fu|surv|survival|follow.?up|obs|event)[ _.]?)?(time|days|months|years|weeks)([ _.(]+(in.)?(days|months|years|weeks)\)?)?|follow.?up|duration|time.to.\w+
      ask: Which column is the follow-up time?
    event:
      patterns:
        - '<column> (is|as|marks|says|records|indicates|=|:) ~ (event|outcome|vital status|whether ~ <event>)( indicator| column)?'
        - '(event|outcome)( indicator| column| variable)? (is in|is|in|=|:|\() (column )?<column>'
      labelled: event
      names: >-
        ((os|pfs|dfs|rfs|dss|efs|fu|surv|survival|vital|death|event)[ _.]?)?(status|stat|event|death|dead|died|deceased|outcome|cens|censor|censored|alive)|os|pfs|dfs|rfs|dss
      ask: Which column says whether the event happened?
    event_values:
      patterns: ['<level>( (,|and|or) <level>)?( (,|and|or) <level>)? (are|count as) (the )?events', '(event|death)s? (is|are) (coded )?(as )?<code>', '(event|death)s? ((is|are|when|if|:) )?<level>', '<level> ~ (as|is) (the|an) event']
      prefer: event
      avoid: no_event
      binary: true
      ask: Which value means that the event happened?
    censored_values:
      other_than: event_values
    confidence:
      patterns: ['<number> (confidence|cis?)']
  words: [survival, survive, survived, time, days, months, years, weeks, follow, up, event, events, death, deaths, died, dead, alive, censored,
    censoring, outcome, mortality, risk, group, groups, arm, arms, two, effect, effects, significant, significantly, difference, differ, differs,
    different, coded, indicator, die, sooner, improve, improves, prolong, categories, diagnosis, proportion, statistically]
  not_columns: [survival, mortality, death, time, risk]
  harmless: ['lost to follow.?up', '((everything|anything|all) else|the rest|(all )?other values) (is|are) censored']
  beyond:
    - 'competing|fine.gray|cumulative incidence|time.(varying|dependent)|landmark|(left|interval).(trunc|censor)\w*|delayed entry'
    - 'recurrent events|frailty|lasso|ridge|penali[sz]ed|stepwise|propensity|matched|weibull|parametric|robust'
