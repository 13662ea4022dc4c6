# What this project was made from. After a change, run: agentflow compile plan.yaml
format: 1
question: |-
  data/pressure.csv has one row for each patient. Is systolic different between drug and placebo? Use a
  t-test, and give me the means, the confidence interval and a box plot.
planner: local
inputs:
  pressure: data/pressure.csv
steps:
  - id: two_group_test
    tool: two_group_test
    inputs:
      table: pressure
    params:
      method: t_test
      group: arm
      measures:
        - systolic
      baseline: placebo
      level: drug
      labels: {}
    why: Estimates the difference between the groups, and tests it.
answers:
  - request: Is systolic different between drug and placebo
    by:
      - two_group_test.test
      - two_group_test.group_summary
  - request: Use a t-test, and give me the means, the confidence interval and a box plot
    by:
      - two_group_test.test
      - two_group_test.group_summary
      - two_group_test.boxes
assumptions:
  - Going by its name, placebo is the baseline of arm.
