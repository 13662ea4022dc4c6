# Lanes, tumour and normal pairs, groups, and a collection known only at run time.
inputs:
  reads: {files: [data/reads], sheet: people.csv}
  genome: data/genome.fa
steps:
  - {id: aligned, tool: dna_alignment, inputs: {reads: reads, reference: genome}}
  - {id: somatic, tool: compare_pair, inputs: {tumour: aligned.bam, normal: aligned.bam}, by: normal}
  - {id: pairs, tool: sql, inputs: {t: somatic.table}, params: {title: Pairs, query: FROM t}}
  - {id: pooled, tool: pool_group, inputs: {bams: aligned.bam}, per: group, by: generation}
  - {id: members, tool: sql, inputs: {t: pooled.table}, params: {title: Members, query: FROM t}}
  - {id: search, tool: list_papers, inputs: {table: samples}}
  - {id: papers, tool: read_papers, inputs: {papers: search.papers}}
