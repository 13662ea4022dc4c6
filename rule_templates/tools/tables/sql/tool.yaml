summary: Answer a particular question, or filter, recode, join or reshape tables, with one DuckDB SELECT.
aliases: [query, subset, count, aggregate, list, lookup]
citations:
  - Raasveldt M, Mühleisen H (2019) DuckDB. SIGMOD 2019:1981.
env: tables
modules: [duckdb]
any_inputs:
  kind: table
  role: many
  doc: each input's name is its table name in the query; per-sample tables are stacked, with a column `source`
outputs:
  table: {kind: table, doc: Result of the query, file: result.tsv}
params:
  query: {type: sql, required: true, doc: "One SELECT. It sees only its input tables."}
  values: {type: texts, doc: "Texts that the query refers to as $name."}
  title: {type: text, required: true, affects: technique, doc: The heading of the result in the summary.}
  if_empty: {type: text, default: The query found no rows., doc: What the summary says if there are no rows.}
  show: {type: integer, default: 20, min: 0, max: 500, doc: Rows printed in the summary; 0 for a table that only feeds another step.}
findings:
  rows: the resulting rows
resources:
  mem_mb: {base: 1500, per_gb: 5000}
  runtime: {base: 15, per_gb: 5}
script: sql.py
