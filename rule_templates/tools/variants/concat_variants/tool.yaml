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
    {kind: variants, format: vcf, facts: {indexed: true}, doc: Calls of all regions, file: joined.vcf.gz,
     parts: {csi: joined.vcf.gz.csi}}
command: |
  bcftools concat --no-version --allow-overlaps --rm-dups exact -Oz -o {output.raw_vcf} {input.vcfs}
  bcftools index {output.raw_vcf}
