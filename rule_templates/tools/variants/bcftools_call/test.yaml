example: variants
steps:
  - id: call_regions
    tool: bcftools_call
    inputs: {bams: mark_duplicates.bam, reference: genome}
    each: {left: {region: 'chr1:1-3000'}, right: {region: 'chr1:3001-6000'}, second: {region: chr2}}
expect:
  call/raw.vcf.gz: ['FORMAT\tchild\tfather\tmother$', '^chr2\t3000\t.*\t0/1:\S+\t0/0:\S+\t0/0:']
  call_regions/left.raw.vcf.gz: ['^chr1\t2500\t.*\n\Z']
