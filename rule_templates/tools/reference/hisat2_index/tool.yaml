summary: Build the HISAT2 index of a reference genome.
citations:
  - Kim D et al. (2019) HISAT2. Nat Biotechnol 37:907.
env: hisat2
programs: {hisat2-build: hisat2, hisat2: hisat2}
glue: true
inputs:
  reference: {kind: sequences, facts: {indexed: true, molecule: nucleotide}}
outputs:
  index: {kind: index, format: hisat2, doc: The HISAT2 index, file: index, directory: true}
resources:
  threads: 8
  mb_per_thread: 5
  mem_mb: {base: 1500, per_gb: 4000}
  runtime: {base: 15, per_gb: 40}
uses: [files.sh, indexes.sh]
command: |
  build_or_reuse {output.index} {input.reference} is_whole_hisat2 \
      hisat2-build --threads {threads} {input.reference} {output.index}/genome
signatures:
  - match: 'Out of memory (allocating|while constructing)|on a computer with more memory'
    means: HISAT2 ran out of memory while it built or loaded the index.
    kind: memory
