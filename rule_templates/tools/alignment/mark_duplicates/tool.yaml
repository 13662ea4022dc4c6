summary: Merge the lanes of each sample and mark PCR duplicates.
aliases: [markdup, deduplicate]
citations:
  - Danecek P et al. (2021) Twelve years of SAMtools and BCFtools. GigaScience 10:giab008.
env: htslib
programs: {samtools: samtools}
per: sample
inputs:
  bams: {kind: alignments, facts: {sort_order: coordinate}, role: many, doc: from bwa_mem or minimap2}
outputs:
  bam:
    {kind: alignments, format: bam, facts: {sort_order: coordinate, duplicates_marked: true, indexed: true},
     doc: Alignments of each sample, file: bam, parts: {csi: bam.csi}}
  flagstat: {kind: report, format: flagstat, doc: Alignment counts of each sample, file: flagstat.txt}
params:
  mark: {type: boolean, default: true, doc: "Set to false for amplicons, whose reads all start at the same places."}
resources:
  threads: 4
  mem_mb: {base: 500, per_thread: 800}
  runtime: {base: 10, per_gb: 6}
uses: [bams.sh]
command: |
  if [[ {params.mark} == true ]]; then
      samtools merge -u -p -o - {input.bams} \
          | samtools markdup -@ {threads} -T "$scratch/markdup" --write-index - {output.bam}
  else
      samtools merge -p -@ {threads} --write-index -o {output.bam} {input.bams}
  fi
  write_flagstat {output.bam} {output.flagstat} {threads}
checks: |
  require_filled {output.bam_csi}
  require_all_records "$(flagstat_count {output.flagstat} 'in total')" {threads} {input.bams}
signatures:
  - match: 'no (ms score|MC) tag'
    means: The alignments lack the tags of samtools fixmate, without which duplicates cannot be marked.
    kind: data
