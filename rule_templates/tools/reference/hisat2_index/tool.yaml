summary: Build the HISAT2 index of a reference genome.
citation: Kim D et al. (2019) Graph-based genome alignment and genotyping with HISAT2 and HISAT-genotype. Nat Biotechnol 37:907.
env: hisat2
programs: {hisat2-build: hisat2}
glue: true
inputs:
  reference: {kind: sequences, facts: {indexed: true, molecule: nucleotide}}
outputs:
  index: {kind: index, format: hisat2, doc: The HISAT2 index, file: index, directory: true}
resources:
  threads: 8
  mem_mb: {base: 2000, per_gb: 4000}
  runtime: {base: 15, per_gb: 40}
command: |
  mkdir {output.index}
  hisat2-build --threads {threads} {input.reference} {output.index}/genome
