summary: Trim DNA reads with fastp and align them with BWA-MEM, in one stream.
aliases: [map, mapping, alignment, whole genome, exome]
citations:
  - Chen S et al. (2018) fastp. Bioinformatics 34:i884.
  - Li H (2013) Aligning sequence reads, clone sequences and assembly contigs with BWA-MEM. arXiv:1303.3997.
env: bwa
programs: {bwa: bwa, fastp: fastp, samtools: samtools}
inputs:
  reads: {kind: reads, facts: {read_length: short, checked: true}, doc: or the FASTQ files, hint: Long reads need another aligner.}
  reference: {kind: index, format: bwa, doc: or the genome FASTA}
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
  mem_mb: {base: 1500, per_thread: 300, per_gb: 1200, of: reference}
  runtime: {base: 15, per_gb: 40, of: reads}
uses: [bams.sh, shares.sh, aligning.sh]
command: |
  open_reads {input.reads}
  group=$(read_group {params.unit} {params.sample})
  # No read is dropped for its quality: a caller weighs each base by it.
  # -K fixes the batch size, so that the result does not depend on the threads.
  trim_reads {output.trimming} {params.min_length} {params.end_quality} --disable_quality_filtering \
      | bwa mem -p -K 10000000 -t {threads} -R "$group" {input.reference}/genome - \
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
