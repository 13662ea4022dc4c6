summary: Join the calls of separate regions into one VCF.
aliases: [gather, concatenate]
citations:
  - Danecek P et al. (2021) Twelve years of SAMtools and BCFtools. GigaScience 10:giab008.
env: htslib
programs: {bcftools: bcftools}
inputs:
  vcfs: {kind: variants, facts: {indexed: true}, role: many, doc: "the same samples, in different regions"}
outputs:
  raw_vcf:
    {kind: variants, format: vcf, facts: {indexed: true, checked: true}, doc: Calls of all regions, file: joined.vcf.gz,
     parts: {csi: joined.vcf.gz.csi}}
uses: [vcfs.sh]
command: |
  bcftools concat --no-version --allow-overlaps --rm-dups exact -Oz -o {output.raw_vcf} {input.vcfs}
  vcfs=({input.vcfs})
  bcftools query -l "${vcfs[0]}" >"$scratch/samples"
  index_vcf {output.raw_vcf} "$scratch/samples"
checks: |
  given=$(digest_sites {input.vcfs})
  [[ $(digest_sites {output.raw_vcf}) == "$given" ]] \
      || bad_output {output.raw_vcf} "does not have the positions of its parts."
signatures:
  - match: 'Different (number of samples|sample names)'
    means: The files to be joined do not have the same samples in the same order.
    kind: data
