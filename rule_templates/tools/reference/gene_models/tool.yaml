summary: Read exons, splice sites and gene symbols from a GTF or GFF3, and check them against the genome.
aliases: [annotation]
env: tables
inputs:
  annotation: {kind: annotation}
  reference: {kind: sequences, facts: {indexed: true}}
outputs:
  exons: {kind: regions, format: saf, doc: The exons of each gene, file: exons.saf, size: 0.01}
  splice_sites: {kind: regions, format: splice_sites, doc: Known splice sites, file: splice_sites.tsv, size: 0.01, may_be_empty: true}
  genes:
    {kind: table, doc: Gene ids and symbols, file: genes.tsv, size: 0.001, columns: {gene_id: text, symbol: text}}
findings:
  annotation: how many genes were read
resources:
  mem_mb: {base: 1500, per_gb: 4000, of: annotation}
  runtime: {base: 10, per_gb: 2, of: annotation}
script: gene_models.py
