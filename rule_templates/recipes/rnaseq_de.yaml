summary: Differential expression from RNA-seq reads - counts with inferred strandedness, then DESeq2.
aliases: [genes that change, up- and down-regulated, transcriptome, FASTQ, volcano plot]
include: [rnaseq_counts, count_de]
wire: {counts: count_matrix.counts, samples: samples}
reading:
  cues: ['<differential>']
  weak_cues: ['volcano|<versus>|compare']
  priority: 2
  main: [de.changed_genes, de.top_genes, count_matrix.strandedness, de.results]
