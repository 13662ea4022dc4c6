summary: Analysis-ready alignments from DNA reads - trimming, BWA-MEM, merged lanes and marked duplicates.
aliases: [map reads, BAM, mapping rate, FASTQ]
include: [trimming]
inputs:
  reads: {kind: reads}
  reference: {kind: sequences}
steps:
  - id: align
    tool: bwa_mem
    inputs: {reads: reads, reference: reference}
    why: Each lane is checked, trimmed and aligned with its own read group.
  - id: mark_duplicates
    tool: mark_duplicates
    inputs: {bams: align.bam}
    why: PCR copies are not independent evidence.
  - id: alignment_report
    tool: alignment_report
    inputs: {trimming: align.trimming, flagstat: mark_duplicates.flagstat}
    why: Poor libraries show here.
swaps: {align: [minimap2]}
reading:
  weak_cues: ['align|map']
  main: [alignment_report.mapping, mark_duplicates.bam]
  slots:
    align:
      choices: {minimap2: ['minimap ?2?']}
    mark:
      choices:
        'false': ['amplicons?', "(do not|don't|no need to) (mark|remove) duplicates", 'without (marking|removing) duplicates']
        'true': ['(mark|remov)\w* (the )?(pcr )?duplicates']
  requests:
    - by: [mark_duplicates.bam]
      phrases: ['(sorted |indexed )*bams?']
    - by: [alignment_report.mapping]
      phrases: ['duplicat(e|ion) rates?', duplicates]
  words: [bwa, mem, dna, sorted, indexed]
  beyond: ['rna.?seq|transcriptom\w+|bisulfite|bowtie2?']
