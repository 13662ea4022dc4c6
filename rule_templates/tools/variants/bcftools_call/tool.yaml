summary: Call germline SNPs and indels jointly in all samples with bcftools.
aliases: [variant calling, genotyping, mpileup]
citations:
  - Danecek P et al. (2021) Twelve years of SAMtools and BCFtools. GigaScience 10:giab008.
env: htslib
programs: {bcftools: bcftools, samtools: samtools}
inputs:
  bams:
    {kind: alignments, facts: {sort_order: coordinate, indexed: true}, role: many, axis: sample,
     hint: Merge the lanes of each sample first.}
  reference: {kind: sequences, facts: {indexed: true, molecule: nucleotide}}
  targets: {kind: regions, format: bed, optional: true, doc: call only here}
outputs:
  raw_vcf:
    {kind: variants, format: vcf, facts: {indexed: true, checked: true}, doc: Unfiltered calls, file: raw.vcf.gz, size: 0.005,
     parts: {csi: raw.vcf.gz.csi}}
params:
  ploidy: {type: integer, default: 2, min: 1, max: 2, doc: Copies of each sequence; the same for all chromosomes.}
  region: {type: text, pattern: '[A-Za-z0-9_][A-Za-z0-9_.|-]*(:[0-9]+-[0-9]+)?', doc: 'Call only in this sequence, or name:start-end.'}
  min_mapping_quality: {type: integer, default: 20, min: 0, max: 60, doc: Reads aligned with less confidence are not used.}
  max_depth: {type: integer, default: 1000, min: 1, doc: Reads used at one position in one sample.}
resources:
  threads: 8
  mem_mb: {base: 1000, per_thread: 500, per_gb: 10}
  runtime: {base: 15, per_gb: 15, of: bams}
uses: [vcfs.sh, calling.sh]
command: |
  printf '%s\n' {input.bams} >"$scratch/bams"
  printf '%s\n' {params.bams_names} >"$scratch/samples"
  require_same_genome {input.reference_fai}
  region={params.region}
  split_genome {input.reference_fai} {threads} "$region"
  # Without -L, bcftools calls no indel where the depth is over 250.
  options=(-f {input.reference} -q {params.min_mapping_quality} -d {params.max_depth} -L 1000000)
  targets={input.targets}
  if [[ $targets ]]; then
      clean_targets "$targets" {input.reference_fai}
      options+=(-T "$scratch/targets.bed")
  fi
  call_parts {threads} {params.ploidy} "${options[@]}"
  count_called
  bcftools concat --no-version -Oz --threads {threads} -o {output.raw_vcf} -f "$scratch/called"
  index_vcf {output.raw_vcf} "$scratch/samples"
checks: |
  require_records {output.raw_vcf} "$called"
