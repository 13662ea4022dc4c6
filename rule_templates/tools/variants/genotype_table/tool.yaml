summary: Write a VCF as a table with one row for each variant and sample.
aliases: [genotypes]
citations:
  - Danecek P et al. (2021) Twelve years of SAMtools and BCFtools. GigaScience 10:giab008.
env: htslib
programs: {bcftools: bcftools}
inputs:
  variants: {kind: variants, facts: {checked: true}, doc: or any VCF}
outputs:
  genotypes:
    kind: table
    doc: One row for each variant and sample; type is SNP, INDEL, MNP or OTHER; alt_copies is 0, 1 or 2, or NULL if not called
    file: genotypes.tsv
    size: 10
    columns:
      {chrom: text, pos: integer, ref: text, alt: text, type: text, qual: number, sample: text, genotype: text,
       alt_copies: integer, depth: integer}
resources:
  runtime: {base: 10, per_gb: 60}
uses: [vcfs.sh]
command: |
  samples=$(bcftools query -l {input.variants} | wc -l)
  ((samples > 0)) || misfit "The VCF has sites only, and no samples with genotypes."
  printf 'chrom\tpos\tref\talt\ttype\tqual\tsample\tgenotype\talt_copies\tdepth\n' >{output.genotypes}
  bcftools norm -m -any -Ou {input.variants} \
      | bcftools query -u -f '[%CHROM\t%POS\t%REF\t%ALT\t%TYPE\t%QUAL\t%SAMPLE\t%GT\t%DP\n]' \
      | awk -F'\t' -v OFS='\t' '{ calls = $8; copies = gsub("1", "", calls)
          if (!copies && $8 ~ "[.]") copies = "NA"
          if (gsub("\"", "\"\"", $7)) $7 = "\"" $7 "\""
          if ($6 == ".") $6 = "NA"
          if ($9 == ".") $9 = "NA"
          $9 = copies OFS $9; print }' >>{output.genotypes}
checks: |
  require_all_genotypes {output.genotypes} {input.variants} $((samples))
