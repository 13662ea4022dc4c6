example: variants
expect:
  alignment_report/mapping.tsv: ['^child\t4800\t100\t']
  summary.md: ['^\| child.L001 \| 2400 \| 2400 \| 100 \| 100 \|$']
