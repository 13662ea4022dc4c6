summary: Words for follow-up times and events.
inputs:
  table: {kind: table}
reading:
  slots:
    time:
      patterns:
        - '<column> (is|are|holds|gives|has|=|as|:) ~ (follow.?up|(survival|observation) time|time( to)?|days|months|years|weeks)(?! old)'
        - '(follow.?up( time)?|survival time|time( column| variable)?) (is in|is|in|=|:|\() (column )?<column>'
      names: '(.*[ _.])?(time|futime|survtime|follow.?up|duration|survival)([ _.].*)?|((os|pfs|dfs|rfs|fu|surv)[ _.]?)?(time|days|months|years|weeks)'
      not_names: '.*age.*'
      ask: Which column is the follow-up time?
    event:
      patterns:
        - '<column> (is|as|marks|says|records|indicates|=|:) ~ (event|outcome|vital status|whether ~ <event>)( indicator| column)?'
        - '(event|outcome)( indicator| column| variable)? (is in|is|in|=|:|\() (column )?<column>'
      labelled: event
      names: '(.*[ _.])?(status|fustat|event|death|dead|died|deceased|outcome|cens|censor|censored|alive)|os|pfs|dfs|rfs'
      not_names: '(er|pr|her2|node|nodal|smoking|marital|hpv|hiv|mutation|menopausal|performance)[ _.]status'
      ask: Which column says whether the event happened?
    event_values:
      patterns: ['(event|death)s? (is|are) (coded )?(as )?<code>']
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
    different, coded, indicator, statistically]
  harmless: ['lost to follow.?up']
  beyond:
    - 'competing|fine.gray|cumulative incidence|time.(varying|dependent)|landmark|(left|interval).(trunc|censor)\w*|delayed entry'
    - 'recurrent events|frailty|lasso|ridge|penali[sz]ed|stepwise|propensity|matched|weibull|parametric|robust'
