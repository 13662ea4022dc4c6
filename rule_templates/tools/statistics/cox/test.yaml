# The values are those of coxph and cox.zph in R's survival 3.5.
example: survival
steps:
  - id: stratified
    tool: cox
    inputs: {table: gbsg2}
    params:
      {time: time, event: cens, event_values: [1], covariates: [tgrade, age], baselines: {tgrade: II},
       strata: [menostat], confidence: 0.9}
expect:
  cox/hazard_ratios.tsv: ['^horTh\tyes vs no\t0\.6957\d*\t0\.5412\d*\t0\.8942', '^pnodes\tper 1 unit\t1\.0537']
  stratified/hazard_ratios.tsv: ['^tgrade\tI vs II\t0\.4292\d*\t0\.2862\d*\t0\.6436']
  summary.md:
    - '\| age \| 10.32 \| 1 \| 0.001319 \|'
    - '\| all terms \(global\) \| 11.18 \| 4 \| 0.02462 \|'
    - '\| tgrade \| 12.24 \| 2 \| 0.002202 \|'
