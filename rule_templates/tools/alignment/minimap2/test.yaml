example: variants
steps:
  - {id: other, tool: minimap2, inputs: {reads: reads, reference: genome}}
  - {id: other_marked, tool: mark_duplicates, inputs: {bams: other.bam}}
  - {id: other_call, tool: bcftools_call, inputs: {bams: other_marked.bam, reference: genome}}
  - {id: other_genotypes, tool: genotype_table, inputs: {variants: other_call.raw_vcf}}
  - {id: other_stats, tool: variant_stats, inputs: {genotypes: other_genotypes.genotypes}}
expect:
  other/mother.flagstat.txt: ['^4800 \+ 0 properly paired']
  other_call/raw.vcf.gz: ['^chr2\t3000\t.*\t0/1:\S+\t0/0:\S+\t0/0:']
  other_stats/variants_per_sample.tsv: ['^child\t7\t0\t', '^father\t4\t1\t', '^mother\t6\t0\t']
