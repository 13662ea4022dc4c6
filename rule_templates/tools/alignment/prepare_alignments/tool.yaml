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
uses: [files.sh, bams.sh]
command: |
  samtools quickcheck {input.alignments} \
      || stop "$(original {input.alignments}) is cut short, damaged or not aligned."
  # A sorted BAM is linked, not copied. Indexing fails on any other.
  link_within {input.alignments} {output.bam}
  if ! is_gzip {input.alignments} || ! samtools index -c -@ {threads} {output.bam}; then
      rm {output.bam}
      samtools sort -@ {threads} -T "$scratch/sort" --write-index -o {output.bam} {input.alignments}
  fi
checks: |
  require_whole_bam {output.bam}
  require_filled {output.bam_csi}
  if [[ ! -L {output.bam} ]]; then
      indexed=$(samtools idxstats {output.bam} | awk '{ n += $3 + $4 } END { printf "%.0f", n }')
      require_all_records "$indexed" {threads} {input.alignments}
  fi
signatures:
  - match: 'samtools sort: truncated file'
    means: The file of alignments is cut short or damaged. Copy or download it again.
    kind: data
