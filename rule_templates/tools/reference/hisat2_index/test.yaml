example: rnaseq
expect:
  hisat2_index/index/genome.1.ht2: [chr1]
