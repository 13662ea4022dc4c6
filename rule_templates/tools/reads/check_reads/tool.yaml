summary: Read FASTQ files to their end, and check that mates are in step.
env: htslib
glue: true
inputs:
  reads: {kind: reads, format: fastq}
outputs:
  checked:
    {kind: reads, format: folder, facts: {checked: true}, keeps: reads, file: reads, directory: true,
     doc: "Links to the reads, or the reads paired again"}
resources:
  first: true
  threads: 2
  runtime: {base: 15, per_gb: 10}
uses: [files.sh, reads.sh]
command: |
  check_reads {output.checked} {input.reads}
