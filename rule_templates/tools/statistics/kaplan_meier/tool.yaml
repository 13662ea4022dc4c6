summary: Draw Kaplan-Meier curves, with median survival and the log-rank test between groups.
aliases: [survival curves, KM plot, time to event, survival rate]
citations:
  - "Davidson-Pilon C (2019) lifelines: survival analysis in Python. J Open Source Softw 4:1317."
env: statistics
modules: [lifelines]
inputs:
  table: {kind: table, doc: one row a subject}
outputs:
  estimates:
    kind: table
    doc: Survival estimates over time
    file: survival.tsv
    columns: {group: text, time: number, at_risk: integer, survival: number, lower: number, upper: number}
  survival_plot: {kind: figure, doc: Kaplan-Meier plot, file: kaplan_meier.png}
params:
  time: {type: column, of: [table], holds: numbers, required: true, doc: The follow-up time.}
  event: {type: column, of: [table], holds: categories, required: true, doc: The column that says how follow-up ended.}
  event_values: {type: levels, column: event, required: true, doc: Its values that mean the event happened.}
  censored_values: {type: levels, column: event, doc: Its values that mean censored; needed if there are several.}
  group: {type: column, of: [table], holds: categories, doc: The column to compare by; without it there is one curve.}
  groups: {type: levels, column: group, doc: Compare only these levels.}
  baseline: {type: level, column: group, doc: The reference group; otherwise the first in order.}
  times: {type: numbers, min: 0, doc: "Report the share surviving at these times, in the unit of the time column."}
  labels: {type: labels, of: [table], doc: "Words for coded levels, by column and code."}
  confidence: {type: number, default: 0.95, min: 0.5, max: 0.999, doc: The level of confidence intervals.}
  independent_rows: {type: boolean, default: false, affects: check, doc: Rows with the same id are different subjects.}
findings:
  medians: median survival of each group
  log_rank: the log-rank test, and unadjusted hazard ratios
  survival_at: survival at the chosen times
  curves: the plot
resources:
  mem_mb: {base: 1500, per_gb: 30000}
script: kaplan_meier.py
