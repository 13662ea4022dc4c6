example: variants
expect:
  check_reads/child.L001.reads/layout: ['^paired 2400$']
  check_reads/mother.reads/mate2.fastq.gz: ['^@read2399/2$']
