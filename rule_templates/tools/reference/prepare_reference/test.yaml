example: variants
expect:
  prepare_reference/genome.fa.fai: ['^chr1\t6000\t', '^chr2\t6000\t']
