summary: Trim RNA-seq reads with fastp and align them across splice sites with HISAT2, in one stream.
aliases: [map, mapping, spliced alignment]
citations:
  - Chen S et al. (2018) fastp. Bioinformatics 34:i884.
  - Kim D et al. (2019) HISAT2. Nat Biotechnol 37:907.
env: hisat2
programs: {hisat2: hisat2, fastp: fastp, samtools: samtools}
inputs:
  reads: {kind: reads, facts: {read_length: short}, hint: Long reads need another aligner.}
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
  min_mapped: {type: number, default: 0.3, min: 0, max: 1, doc: Stop if a smaller share of the reads aligns.}
resources:
  threads: 8
  mem_mb: {base: 1500, per_thread: 300, per_gb: 1200, of: reference}
  runtime: {base: 15, per_gb: 20, of: reads}
uses: [reads.sh]
command: |
  check_reads {input.reads}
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
      | samtools sort -m 400M -@ 1 -T "$scratch/sort" --write-index -o {output.bam} -
  samtools flagstat -@ {threads} {output.bam} >{output.flagstat}
  require_mapped {output.flagstat} {params.min_mapped} {params.unit}
