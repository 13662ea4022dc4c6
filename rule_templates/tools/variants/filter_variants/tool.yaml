summary: Split multi-allelic calls, left-align indels, and remove low-quality calls.
aliases: [QUAL, VCF filter, normalise]
citations:
  - Danecek P et al. (2021) Twelve years of SAMtools and BCFtools. GigaScience 10:giab008.
env: htslib
programs: {bcftools: bcftools}
inputs:
  variants: {kind: variants, facts: {checked: true}, doc: or any VCF}
  reference: {kind: sequences, facts: {indexed: true}}
outputs:
  vcf:
    {kind: variants, format: vcf, facts: {indexed: true, checked: true}, doc: Filtered calls of all samples (VCF),
     file: filtered.vcf.gz, parts: {csi: filtered.vcf.gz.csi}}
params:
  min_qual: {type: number, default: 20, min: 0, doc: Calls with a lower QUAL are removed.}
  min_site_depth: {type: integer, default: 0, min: 0, doc: Calls with fewer reads in all samples together (INFO/DP) are removed.}
  keep: {type: choice, choices: [all, snps, indels], default: all, doc: The kinds of variant to keep.}
resources:
  runtime: {base: 10, per_gb: 20, of: variants}
uses: [vcfs.sh]
command: |
  test='QUAL>='{params.min_qual}
  if [[ {params.min_site_depth} != 0 ]]; then test+=' && INFO/DP>='{params.min_site_depth}; fi
  if [[ {params.keep} == snps ]]; then test+=' && TYPE="snp"'; fi
  if [[ {params.keep} == indels ]]; then test+=' && TYPE="indel"'; fi
  bcftools norm --no-version -m -any -f {input.reference} -Ou {input.variants} \
      | bcftools view --no-version -i "$test" -Oz -o {output.vcf}
  bcftools query -l {input.variants} >"$scratch/samples"
  index_vcf {output.vcf} "$scratch/samples"
checks: |
  # Splitting can only add records to those that pass as they are.
  passing=$(count_records {input.variants} -i "$test")
  require_records {output.vcf} "$passing"
signatures:
  - match: 'Reference allele mismatch at'
    means: The variants were called against another genome build than this reference.
    kind: data
  - match: 'The sequence "[^"]+" (was )?not found|faidx_fetch_seq failed'
    means: The variants lie on a sequence that the reference lacks, or names differently.
    kind: data
