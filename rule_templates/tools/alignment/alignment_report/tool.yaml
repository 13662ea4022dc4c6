summary: Tabulate read quality, trimming, mapping rates and duplicates.
aliases: [QC, quality control]
env: tables
inputs:
  trimming: {kind: report, format: fastp, role: many}
  flagstat: {kind: report, format: flagstat, role: many}
outputs:
  mapping_table:
    kind: table
    doc: Mapping rates
    file: mapping.tsv
    columns: {sample: text, reads: integer, mapped_percent: number, duplicate_percent: number}
findings:
  read_quality: reads before and after trimming, and Q30
  mapping: mapping and duplicate rates
resources: {local: true}
script: alignment_report.py
