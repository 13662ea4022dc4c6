summary: Sort alignments by position if they are not, and index them.
citations:
  - Danecek P et al. (2021) Twelve years of SAMtools and BCFtools. GigaScience 10:giab008.
env: htslib
programs: {samtools: samtools}
glue: true
inputs:
  alignments: {kind: alignments, format: bam|sam}
outputs:
  bam:
    {kind: alignments, format: bam, facts: {sort_order: coordinate, indexed: true}, keeps: alignments,
     doc: Sorted alignments, file: bam, parts: {csi: bam.csi}}
resources:
  threads: 4
  mem_mb: {base: 1000, per_thread: 900}
  runtime: {base: 10, per_gb: 6}
command: |
  samtools quickcheck {input.alignments} \
      || stop "$(original {input.alignments}) is cut short, damaged or not aligned."
  # A sorted BAM is linked, not copied. Indexing fails on any other.
  ln -s "$(dirname {output.bam} | sed 's|[^/][^/]*|..|g')"/{input.alignments} {output.bam}
  if ! is_gzip {input.alignments} || ! samtools index -c -@ {threads} {output.bam}; then
      rm {output.bam}
      samtools sort -@ {threads} -T "$scratch/sort" --write-index -o {output.bam} {input.alignments}
  fi
