summary: Read a VCF or BCF file to its end, and check that it is whole.
env: htslib
programs: {bcftools: bcftools}
glue: true
inputs:
  variants: {kind: variants}
outputs:
  checked: {kind: variants, facts: {checked: true, indexed: false}, keeps: variants, doc: A link to the file, file: variants}
resources:
  first: true
  runtime: {base: 10, per_gb: 5}
uses: [files.sh, vcfs.sh]
command: |
  require_intact_vcf {input.variants}
  link_within {input.variants} {output.checked}
