summary: A Cox model with hazard ratios, and a check of proportional hazards.
aliases: [survival regression, prognostic factors, adjusted]
include: [follow_up]
steps:
  - id: cox
    tool: cox
    inputs: {table: table}
    why: Estimates each predictor's effect on the hazard, adjusted for the others.
reading:
  cues: ['cox(.?ph)?( proportional.hazards?)?( (regression|model))*', 'adjusted (hazard ratios?|hrs?)', 'proportional.hazards? (model|regression)']
  weak_cues: ['hazard ratios?', 'prognostic|covariates?', '<survival> [^.?]*(<adjust_for>|independent(ly)? of)']
  priority: 3
  main: [cox.hazard_ratios]
  slots:
    strata:
      patterns: ['stratif(y|ied|ying)( it| the model)? (by|on) <list>']
    covariates:
      patterns:
        - '(cox|model|regression)( \([^)]*\))? (with|on|for|of|using|including|that includes|:) <list>'
        - '(cox|model|regression) ~ (survival|os|pfs) : <list>'
        - 'once <list> (is|are) (in the model|included|accounted for)'
        - '(effects?|influence|impact|hazard ratios?|hrs?) (of|for) <list>'
        - '(<adjust_for>|(covariates?|predictors?)(:| are| is)) <list>'
        - '(do|does|is|are) <list> (an? )?(independent(ly)? )?(affect|predicts?|predictors?|influence|prognostic|associated|related)'
        - '(add|include|use) <list> as (a )?(covariates?|predictors?)'
      ask: Which columns are the predictors? Separate several with commas.
    scales:
      names: '(batch|plate|run|lane|site|cent(re|er)|hospital|litter|cage|donor|patient|subject)([ _.]?(id|no))?'
      choices:
        number: ['<column> ~ \(? as (a )?(number|numeric|continuous|linear)', '<column> ~ \(?(per (point|unit)|continuous|numeric)']
        category: ['<column> ~ \(?as (a )?(factor|categor(y|ies|ical))', '<column> ~ \(?categorical']
    baselines:
      of: covariates
      prefer: control
      patterns:
        - '(<a_level>( ,| and))* <a_level> ~ <versus> <the> <level>'
        - '<versus> <the> <level>'
        - '<level> ~ <be> (the |my |our )?<reference>'
        - '<reference>( group| level| category)? (is|=|:) <the> <level>'
  requests:
    - by: [cox.proportional_hazards]
      phrases: ['(proportional.hazards?|ph)( assumption)?( holds?| met)?', 'schoenfeld( residuals?)?', 'proportionality', 'assumptions?( holds?)?']
    - by: [cox.hazard_ratios]
      phrases: ['hazard ratios?|hrs?', 'confidence intervals?|cis?', 'p.?values?', 'concordance|c.index', 'coefficients']
    - by: [cox.forest]
      phrases: ['forest( plot)?']
  words: [model, regression, multivariable, multivariate, adjusted, predictors, predictor, affect, predict, associated, related, independent, independently, prognostic]
  beyond: ['uni(variable|variate)|unadjusted|one at a time|breslow']
