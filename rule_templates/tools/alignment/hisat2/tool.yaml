summary: Trim RNA-seq reads with fastp and align them across splice sites with HISAT2, in one stream.
aliases: [map, mapping, spliced alignment]
citations:
  - Chen S et al. (2018) fastp. Bioinformatics 34:i884.
  - Kim D et al. (2019) HISAT2. Nat Biotechnol 37:907.
env: hisat2
programs: {hisat2: hisat2, fastp: fastp, samtools: samtools}
inputs:
  reads: {kind: reads, facts: {read_length: short, checked: true}, doc: or the FASTQ files, hint: Long reads need another aligner.}
  reference: {kind: index, format: hisat2, doc: or the genome FASTA}
  splice_sites: {kind: regions, format: splice_sites}
outputs:
  bam:
    {kind: alignments, format: bam, facts: {sort_order: coordinate, duplicates_marked: false, indexed: true},
     doc: Alignments, file: sorted.bam, parts: {csi: sorted.bam.csi}}
  trimming: {kind: report, format: fastp, doc: Read quality before and after trimming, file: fastp.json}
  flagstat: {kind: report, format: flagstat, doc: Alignment counts, file: flagstat.txt}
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
  runtime: {base: 15, per_gb: 20, of: reads}
uses: [bams.sh, shares.sh, aligning.sh]
command: |
  open_reads {input.reads}
  lines=8
  if [[ $layout == single ]]; then lines=4; fi
  # HISAT2 takes both mates on one line. Splice sites found on the way are not
  # reused, as the result would then depend on the timing of the threads.
  trim_reads {output.trimming} {params.min_length} {params.end_quality} \
      | awk -v lines=$lines 'NR % 4 == 1 { printf "%s\t", substr($1, 2) }
          NR % 4 == 2 { printf "%s\t", $0 }
          NR % 4 == 0 { printf "%s%s", $0, (NR % lines ? "\t" : "\n") }' \
      | hisat2 --threads {threads} --reorder --no-temp-splicesite -x {input.reference}/genome \
          --known-splicesite-infile {input.splice_sites} --tab6 - \
      | samtools addreplacerg -u -r ID:{params.unit} -r SM:{params.sample} - \
      | sort_alignments {output.bam} {params.sort_mb} --write-index
  write_flagstat {output.bam} {output.flagstat} {threads}
checks: |
  require_filled {output.bam_csi}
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
  - match: 'Out of memory allocating|Ran out of memory allocating'
    means: HISAT2 ran out of memory while it loaded the index.
    kind: memory
