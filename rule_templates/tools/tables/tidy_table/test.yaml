example: two-groups
steps:
  - {id: tidy, tool: tidy_table, inputs: {table: pressure}}
expect:
  tidy/table.tsv: ['^patient\tarm\tage\tsystolic$', '^P007\tdrug\t\d+\tNA$']
