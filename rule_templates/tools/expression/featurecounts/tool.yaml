summary: Infer each library's strandedness, and count its reads or pairs per gene with featureCounts.
aliases: [gene counts, quantify, stranded]
citations:
  - Liao Y et al. (2014) featureCounts. Bioinformatics 30:923.
env: subread
programs: {featureCounts: subread, samtools: samtools}
per: sample
inputs:
  bams: {kind: alignments, facts: {sort_order: coordinate, indexed: true}, role: many}
  exons: {kind: regions, format: saf}
outputs:
  sample_counts: {kind: report, format: gene_counts, doc: Counts of each sample, file: counts.txt, size: 0.001}
  assignment: {kind: report, format: assignment, doc: Strandedness and assigned reads, file: assignment.txt, size: 0}
params:
  strandedness:
    type: choice
    choices: [auto, unstranded, forward, reverse]
    default: auto
    doc: A stated value is checked against the data. dUTP and TruSeq Stranded kits are reverse.
  min_assigned:
    {type: number, default: 0.1, min: 0, max: 1, affects: check,
     doc: Stop if a smaller share of a library is assigned to genes.}
resources:
  threads: 4
  mem_mb: {base: 1500, per_thread: 300}
  runtime: {base: 10, per_gb: 5}
uses: [shares.sh, counting.sh]
command: |
  for bam in {input.bams}; do
      count_library "$bam" {input.exons} {params.strandedness} {threads} {params.sample}
      tail -n +3 "$scratch/counts" | cut -f 1,7 >>{output.sample_counts}
      cat "$scratch/assignment" >>{output.assignment}
  done
checks: |
  require_assigned {output.assignment} {params.min_assigned} {params.sample}
signatures:
  - match: 'Paired-end reads were detected in single-end read library|No paired-end reads were detected in paired-end'
    means: A BAM file mixes single reads with pairs, which must be counted apart.
    kind: data
  - match: 'contains a coordinate greater than 2\^31'
    means: featureCounts cannot count on a sequence of more than 2.1 billion bases. Use a genome with split chromosomes.
    kind: data
