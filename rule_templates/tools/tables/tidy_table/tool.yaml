summary: Write a table, however it was saved, as plain tab-separated UTF-8.
env: tables
glue: true
inputs:
  table: {kind: table}
outputs:
  table: {kind: table, facts: {tidy: true}, keeps: table, doc: The table in a plain form, file: table.tsv}
resources:
  first: true
  mem_mb: {base: 1000, per_gb: 30000}
script: tidy_table.py
