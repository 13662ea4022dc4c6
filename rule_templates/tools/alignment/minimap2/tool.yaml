summary: Trim DNA reads with fastp and align them with minimap2, in one stream.
aliases: [alternative aligner, short-read preset]
citations:
  - Chen S et al. (2018) fastp. Bioinformatics 34:i884.
  - Li H (2018) Minimap2. Bioinformatics 34:3094.
env: minimap2
programs: {minimap2: minimap2, fastp: fastp, samtools: samtools}
inputs:
  reads: {kind: reads, facts: {read_length: short, checked: true}, doc: or the FASTQ files, hint: Long reads need another aligner.}
  reference: {kind: sequences, facts: {indexed: true, molecule: nucleotide}}
outputs:
  bam:
    {kind: alignments, format: bam, facts: {sort_order: coordinate, duplicates_marked: false, indexed: false},
     doc: Alignments of each lane, file: sorted.bam, temporary: true}
  trimming: {kind: report, format: fastp, doc: Read quality before and after trimming, file: fastp.json}
  flagstat: {kind: report, format: flagstat, doc: Alignment counts of each lane, file: flagstat.txt}
params:
  min_length: {type: integer, default: 15, min: 1, doc: Reads shorter than this after trimming are dropped.}
  end_quality: {type: integer, default: 0, min: 0, max: 36, doc: Trim read ends below this Phred quality; 0 trims only adapters.}
  min_mapped: {type: number, default: 0.3, min: 0, max: 1, affects: check, doc: Stop if a smaller share of the reads aligns.}
  min_paired:
    {type: number, default: 0.7, min: 0, max: 1, affects: check,
     doc: Stop if a smaller share of the aligned pairs lies on opposite strands of one sequence.}
  sort_mb: {type: integer, default: 400, min: 1, affects: technique, doc: Megabytes sorted in memory at a time.}
resources:
  threads: 8
  mem_mb: {base: 1500, per_thread: 300, per_gb: 4500, of: reference}
  runtime: {base: 25, per_gb: 20, of: reads}
uses: [bams.sh, shares.sh, aligning.sh]
command: |
  open_reads {input.reads}
  group=$(read_group {params.unit} {params.sample})
  # No read is dropped for its quality: a caller weighs each base by it.
  # -I keeps a large genome in one index: in parts, mapping qualities would be wrong.
  trim_reads {output.trimming} {params.min_length} {params.end_quality} --disable_quality_filtering \
      | minimap2 -a -x sr -I 1000G -t {threads} -R "$group" {input.reference} - \
      | samtools fixmate -m -u - - \
      | sort_alignments {output.bam} {params.sort_mb} -l 1
  write_flagstat {output.bam} {output.flagstat} {threads}
checks: |
  require_all_reads {output.trimming} {output.flagstat} {params.unit}
  require_mapped {output.flagstat} {params.min_mapped} {params.unit}
  require_true_mates {output.bam} {output.flagstat} {params.min_paired} {params.unit} {threads}
signatures:
  - match: "samtools sort: couldn't allocate memory for bam_mem"
    means: The system refused the memory that sorting asks for at its start.
    kind: settings
    set: {sort_mb: 100}
  - match: 'samtools sort: fail to open .*Too many open files'
    means: Sorting made more temporary files than may be open at once; larger ones are fewer.
    kind: settings
    set: {sort_mb: 1200}
  - match: '\[morecore\] insufficient memory'
    means: minimap2 ran out of memory.
    kind: memory
