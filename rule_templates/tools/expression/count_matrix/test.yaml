example: rnaseq
expect:
  count_matrix/gene_counts.tsv: ['^gene_id\tsymbol\ts1\ts2\ts3\ts4\ts5\ts6$', '^G000\tGENE0(\t\d\d\t\d\d\d){3}$']
  de/significant_genes.tsv: ['\A.*\n(G00[01]\tGENE[01]\t.*\tup\n){2}G002\tGENE2\t.*\tdown\n\Z']
  summary.md: [All libraries are reverse]
