example: variants
steps:
  - {id: whole, tool: check_variants, inputs: {variants: filter.vcf}}
expect:
  whole/variants: ['^#CHROM.*\n(chr[12]\t.*\n){12}\Z']
