example: variants
steps:
  - {id: joined, tool: concat_variants, inputs: {vcfs: call_regions.raw_vcf}}
expect:
  joined/joined.vcf.gz: ['^#CHROM.*\n(chr1\t.*\n){7}(chr2\t.*\n){5}\Z']
