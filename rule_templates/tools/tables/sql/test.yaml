example: two-groups
steps:
  - id: per_arm
    tool: sql
    inputs: {people: pressure}
    params:
      title: Measured patients
      query: SELECT arm, count(systolic) AS measured, min(patient) AS first FROM people WHERE arm = $arm GROUP BY arm
    each: {drug: {values: {arm: drug}}, odd: {values: {arm: "x' OR true --"}}}
  - id: stacked
    tool: sql
    inputs: {parts: per_arm.table}
    params: {title: All items, query: 'SELECT source, measured FROM parts'}
expect:
  per_arm/drug.result.tsv: ['^drug\t29\tP001$']
  per_arm/odd.result.tsv: ['\Aarm\tmeasured\tfirst\n\Z']
  stacked/result.tsv: ['\Asource\tmeasured\ndrug\t29\n\Z']
