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
  grep -n '^>' {output.reference} >"$scratch/headers"
  awk '{ line = $0 + 0; sub(/^[0-9]+:> */, "") } seen[$1]++ || (NR > 1 && line == last + 1) { exit 1 }
      { last = line }' "$scratch/headers" \
      || stop "$name has two sequences with the same name, or an empty one."
  samtools faidx {output.reference} \
      || stop "$name cannot be indexed. Within a sequence, all lines but the last must be equally long."
checks: |
  require_filled {output.reference_fai}
  (("$(wc -l <"$scratch/headers")" == "$(wc -l <{output.reference_fai})")) \
      || bad_output "The index of $name lacks some of its sequences."
