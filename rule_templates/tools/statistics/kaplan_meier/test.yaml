# The values are those of survfit and survdiff in R's survival 3.5.
example: survival
steps:
  - id: five_years
    tool: kaplan_meier
    inputs: {table: gbsg2}
    params: {time: time, event: cens, event_values: [1], group: horTh, times: [1825, 9000]}
  - id: two_grades
    tool: kaplan_meier
    inputs: {table: gbsg2}
    params: {time: time, event: cens, event_values: [1], group: tgrade, groups: [I, III]}
  - {id: everyone, tool: kaplan_meier, inputs: {table: gbsg2}, params: {time: time, event: cens, event_values: [1]}}
expect:
  summary.md:
    - '\| no \| 440 \| 205 \| 1528 \| 1280 to 1814 \|'
    - '\| yes \| 246 \| 94 \| 2018 \| 1918 to not reached \|'
    - 'Log-rank p = 0.003427'
    - '\| 1825 \| yes \| 58.1\d% \| 50.[67]\d*% to 64.8\d*% \| 60 \|'
    - '\| 9000 \| yes \| past the last follow-up'
    - 'Log-rank p = 8.53e-06'
    - '\| all \| 686 \| 299 \|'
