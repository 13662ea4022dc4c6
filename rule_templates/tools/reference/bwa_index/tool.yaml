summary: Build the BWA index of a reference genome.
citations:
  - Li H (2013) Aligning sequence reads, clone sequences and assembly contigs with BWA-MEM. arXiv:1303.3997.
env: bwa
programs: {bwa: bwa}
glue: true
inputs:
  reference: {kind: sequences, facts: {indexed: true, molecule: nucleotide}}
outputs:
  index: {kind: index, format: bwa, doc: The BWA index, file: index, directory: true, size: 1.8}
resources:
  mem_mb: {base: 1000, per_gb: 2000}
  runtime: {base: 15, per_gb: 60}
uses: [files.sh, indexes.sh]
command: |
  build_or_reuse {output.index} {input.reference} is_whole_bwa \
      bwa index -p {output.index}/genome {input.reference}
