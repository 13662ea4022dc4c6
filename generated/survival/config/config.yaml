# Change a value and run snakemake again: only the steps that it affects are redone.

# The folder that all input paths start from. The first one that exists is used.
data_dir:
  - ../../examples/survival

inputs:
  gbsg2: data/gbsg2.csv

limits:
  # A job that uses no CPU, does no I/O and prints nothing for this long is ended.
  idle_minutes: 10

steps:
  # Draw Kaplan-Meier curves, with median survival and the log-rank test between groups.
  kaplan_meier:
    # The follow-up time.
    time: time
    # The column that says how follow-up ended.
    event: cens
    # Its values that mean the event happened.
    event_values:
      - '1'
    # Its values that mean censored; needed if there are several.
    censored_values:
      - '0'
    # The column to compare by; without it there is one curve.
    group: horTh
    # Compare only these levels.
    groups: []
    # The reference group; otherwise the first in order.
    baseline: null
    # Report the share surviving at these times, in the unit of the time column.
    times: []
    # Words for coded levels, by column and code.
    labels:
      cens:
        '1': recurrence or death
        '0': censored
    # The level of confidence intervals.
    confidence: 0.95
    # Rows with the same id are different subjects.
    independent_rows: false

  # Fit a Cox proportional hazards model, and check its assumption.
  cox:
    # The follow-up time.
    time: time
    # The column that says how follow-up ended.
    event: cens
    # Its values that mean the event happened.
    event_values:
      - '1'
    # Its values that mean censored; needed if there are several.
    censored_values:
      - '0'
    # All predictors, fitted together.
    covariates:
      - horTh
      - age
      - tsize
      - pnodes
    # For predictors coded as a few numbers: number or category.
    scales: {}
    # The reference level by column; otherwise the first in order.
    baselines: {}
    # Columns whose groups each get their own baseline hazard.
    strata: []
    # Words for coded levels, by column and code.
    labels:
      cens:
        '1': recurrence or death
        '0': censored
    # The level of confidence intervals.
    confidence: 0.95
    # Rows with the same id are different subjects.
    independent_rows: false
