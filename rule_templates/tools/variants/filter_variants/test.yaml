example: variants
steps:
  - id: indels
    tool: filter_variants
    inputs: {variants: call.raw_vcf, reference: genome}
    params: {keep: indels, min_site_depth: 20}
  - {id: strict, tool: filter_variants, inputs: {variants: call.raw_vcf, reference: genome}, params: {min_qual: 9999}}
expect:
  indels/filtered.vcf.gz: ['^#CHROM.*\nchr1\t(349\d|3500)\t.*INDEL.*\n\Z']
  strict/filtered.vcf.gz: ['^#CHROM.*\n\Z']
