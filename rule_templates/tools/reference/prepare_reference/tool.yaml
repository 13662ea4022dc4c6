summary: Unpack a reference genome and index it.
aliases: [faidx]
citations:
  - Danecek P et al. (2021) Twelve years of SAMtools and BCFtools. GigaScience 10:giab008.
env: htslib
programs: {samtools: samtools}
glue: true
inputs:
  sequences: {kind: sequences, format: fasta}
outputs:
  reference:
    {kind: sequences, format: fasta, facts: {indexed: true}, keeps: sequences, doc: The reference genome,
     file: genome.fa, parts: {fai: genome.fa.fai}}
resources:
  runtime: {base: 10, per_gb: 10}
command: |
  name=$(original {input.sequences})
  # Windows line ends and a byte order mark would become part of names.
  gzip -cdf <{input.sequences} | tr -d '\r\357\273\277' | grep . >{output.reference} \
      || stop "$name is cut short or damaged. Copy or download it again."
  samtools faidx {output.reference} \
      || stop "$name cannot be indexed. Within a sequence, all lines but the last must be equally long."
  (("$(grep -c '^>' {output.reference})" == "$(wc -l <{output.reference_fai})")) \
      || stop "$name has two sequences with the same name, or an empty one."
