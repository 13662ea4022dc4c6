summary: Fit a Cox proportional hazards model, and check its assumption.
aliases: [hazard ratio, survival regression, time to event, prognostic factors, multivariable survival]
citations:
  - "Davidson-Pilon C (2019) lifelines: survival analysis in Python. J Open Source Softw 4:1317."
env: statistics
modules: [lifelines]
inputs:
  table: {kind: table, doc: one row a subject}
outputs:
  coefficients:
    kind: table
    doc: Hazard ratios
    file: hazard_ratios.tsv
    columns: {term: text, comparison: text, hazard_ratio: number, lower: number, upper: number, p_value: number}
  forest_plot: {kind: figure, doc: Forest plot, file: forest.png}
params:
  time: {type: column, of: [table], holds: numbers, required: true, doc: The follow-up time.}
  event: {type: column, of: [table], holds: categories, required: true, doc: The column that says how follow-up ended.}
  event_values: {type: levels, column: event, required: true, doc: Its values that mean the event happened.}
  censored_values: {type: levels, column: event, doc: Its values that mean censored; needed if there are several.}
  covariates: {type: columns, of: [table], required: true, doc: "All predictors, fitted together."}
  scales: {type: scales, column: covariates, doc: "For predictors coded as a few numbers: number or category."}
  baselines: {type: baselines, of: [table], doc: The reference level by column; otherwise the first in order.}
  strata: {type: columns, of: [table], holds: categories, doc: Columns whose groups each get their own baseline hazard.}
  labels: {type: labels, of: [table], doc: "Words for coded levels, by column and code."}
  confidence: {type: number, default: 0.95, min: 0.5, max: 0.999, doc: The level of confidence intervals.}
  independent_rows: {type: boolean, default: false, affects: check, doc: Rows with the same id are different subjects.}
findings:
  hazard_ratios: hazard ratios with intervals and p-values
  proportional_hazards: the test of proportional hazards
  forest: the forest plot
resources:
  mem_mb: {base: 1500, per_gb: 30000}
script: cox.py
