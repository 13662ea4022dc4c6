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
resources:
  threads: 4
  mem_mb: {base: 1500, per_thread: 300}
  runtime: {base: 10, per_gb: 5}
uses: [counting.sh]
command: |
  for bam in {input.bams}; do
      count_library "$bam" {input.exons} {params.strandedness} {threads} {params.sample}
      tail -n +3 "$scratch/counts" | cut -f 1,7 >>{output.sample_counts}
      cat "$scratch/assignment" >>{output.assignment}
  done
