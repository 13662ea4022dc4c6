# What this project was made from. After a change, run: agentflow compile plan.yaml
format: 1
question: |-
  data/gbsg2.csv is the German Breast Cancer Study Group 2 trial (time in days; cens 1 = recurrence or
  death, 0 = censored). Draw Kaplan-Meier curves by hormone therapy (horTh), with the median survival and
  a log-rank test. Then fit a Cox model with horTh, age, tumour size (tsize) and positive nodes (pnodes),
  and check proportional hazards.
planner: local
inputs:
  gbsg2: data/gbsg2.csv
steps:
  - id: kaplan_meier
    tool: kaplan_meier
    inputs:
      table: gbsg2
    params:
      time: time
      event: cens
      event_values:
        - '1'
      censored_values:
        - '0'
      group: horTh
      labels:
        cens:
          '1': recurrence or death
          '0': censored
    why: Describes survival without a model, allowing for censoring.
  - id: cox
    tool: cox
    inputs:
      table: gbsg2
    params:
      time: time
      event: cens
      event_values:
        - '1'
      censored_values:
        - '0'
      covariates:
        - horTh
        - age
        - tsize
        - pnodes
      labels:
        cens:
          '1': recurrence or death
          '0': censored
    why: Estimates each predictor's effect on the hazard, adjusted for the others.
answers:
  - request: Draw Kaplan-Meier curves by hormone therapy (horTh), with the median survival and a log-rank
      test
    by:
      - kaplan_meier.medians
      - kaplan_meier.log_rank
      - kaplan_meier.curves
      - cox.hazard_ratios
  - request: Then fit a Cox model with horTh, age, tumour size (tsize) and positive nodes (pnodes), and
      check proportional hazards
    by:
      - cox.hazard_ratios
      - cox.proportional_hazards
assumptions:
  - 'Numbers in the question that were read as background only: 2.'
