example: variants
expect:
  variant_stats/variants_per_sample.tsv: ['^child\t7\t0\t7\t0\t0\t', '^father\t4\t1\t', '^mother\t6\t0\t']
  summary.md: ['12 variants: 11 SNPs and 1 indels', 'child has 1 SNP', 'child has no de novo or private indel']
