summary: Count variants in all samples and in each, with the Ts/Tv ratio.
aliases: [variant statistics, SNP counts]
citations:
  - Raasveldt M, Mühleisen H (2019) DuckDB. SIGMOD 2019:1981.
env: tables
modules: [duckdb]
inputs:
  genotypes: {kind: table, doc: from genotype_table}
outputs:
  variant_counts:
    kind: table
    doc: Variants carried by each sample
    file: variants_per_sample.tsv
    columns:
      {sample: text, snps: integer, indels: integer, heterozygous: integer, homozygous: integer,
       not_called: integer, mean_depth: number}
findings:
  variant_totals: numbers of SNPs and indels, and Ts/Tv
  per_sample: SNPs and indels carried by each sample
resources:
  mem_mb: {base: 1000, per_gb: 1000}
  runtime: {base: 10, per_gb: 2}
script: variant_stats.py
