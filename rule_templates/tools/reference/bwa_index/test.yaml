example: variants
expect:
  bwa_index/index/genome.ann: ['^12000 2 ']
