# What this project was made from. After a change, run: agentflow compile plan.yaml
format: 1
question: |-
  I have paired-end RNA-seq reads in data/reads/, and data/samples.tsv describes the samples. Align them
  to data/genome.fa, count per gene with data/genes.gtf, and tell me which genes change in heat versus
  control. Is the library stranded?
planner: local
inputs:
  reads:
    files:
      - data/reads/*.fastq.gz
    sheet: data/samples.tsv
  genome: data/genome.fa
  genes: data/genes.gtf
steps:
  - id: gene_models
    tool: gene_models
    inputs:
      annotation: genes
      reference: genome
    why: The annotation must fit the genome before anything is aligned.
  - id: align
    tool: hisat2
    inputs:
      reads: reads
      reference: genome
      splice_sites: gene_models.splice_sites
    why: Each lane is checked, trimmed and aligned across introns.
  - id: alignment_report
    tool: alignment_report
    inputs:
      trimming: align.trimming
      flagstat: align.flagstat
    why: Poor libraries show here.
  - id: count
    tool: featurecounts
    inputs:
      bams: align.bam
      exons: gene_models.exons
    params:
      strandedness: auto
    why: The strand is taken from the data, as a wrong one loses reads without an error.
  - id: count_matrix
    tool: count_matrix
    inputs:
      sample_counts: count.sample_counts
      assignment: count.assignment
      genes: gene_models.genes
    why: One table of all samples.
  - id: de
    tool: deseq2
    inputs:
      counts: count_matrix.counts
      samples: samples
    params:
      factor: condition
      baseline: control
      level: heat
    why: A negative binomial model suits counts with few replicates.
answers:
  - request: Align them to data/genome.fa, count per gene with data/genes.gtf, and tell me which genes
      change in heat versus control
    by:
      - de.changed_genes
      - de.top_genes
      - count_matrix.strandedness
      - de.results
      - alignment_report.mapping
      - count_matrix.counts
  - request: Is the library stranded
    by:
      - count_matrix.strandedness
