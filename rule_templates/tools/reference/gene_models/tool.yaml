summary: Read exons, splice sites and gene symbols from a GTF or GFF3, and check them against the genome.
aliases: [annotation]
citation: agentflow, for reading the annotation.
env: tables
inputs:
  annotation: {kind: annotation}
  reference: {kind: sequences, facts: {indexed: true}}
outputs:
  exons: {kind: regions, format: saf, doc: The exons of each gene, file: exons.saf}
  splice_sites: {kind: regions, format: splice_sites, doc: Known splice sites, file: splice_sites.tsv}
  genes:
    {kind: table, doc: Gene ids and symbols, file: genes.tsv, columns: {gene_id: text, symbol: text}}
findings:
  annotation: how many genes were read
resources:
  mem_mb: {base: 2000}
script: gene_models.py
