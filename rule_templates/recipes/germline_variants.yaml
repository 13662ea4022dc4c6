summary: Germline SNPs and indels from DNA reads - trimming, alignment, duplicates, joint calling, filtering and statistics.
aliases: [variants, genotypes, VCF, mutations, polymorphisms, de novo, resequencing, whole genome, exome, trio, FASTQ]
include: [dna_alignment, variant_calling]
wire: {alignments: mark_duplicates.bam}
reading:
  cues: ['<variant_calling>']
  weak_cues: ['<variants>|call|genotyp\w+']
  priority: 1
  main: [variant_stats.variant_totals, variant_stats.per_sample, filter.vcf]
