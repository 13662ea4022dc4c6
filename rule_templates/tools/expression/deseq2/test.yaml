example: count-matrix
steps:
  - id: contrasts
    tool: deseq2
    inputs: {counts: counts, samples: table}
    params: {factor: genotype, covariates: [batch], min_log2_fold_change: 1}
    each: {ko: {level: KO, baseline: WT}, wt: {level: WT, baseline: KO}}
expect:
  de/all_genes.tsv: ['^gene3\tgene3\t\S+\t2\.[4-7]\d*\t.*\tup$', '^gene10\tgene10\t\S+\t-2\.[4-7]\d*\t.*\tdown$']
  contrasts/wt.all_genes.tsv: ['^gene3\tgene3\t\S+\t-2\.[4-7]\d*\t.*\tdown$']
  summary.md: ['20 genes are significant at FDR 5% and .*: 10 up and 10 down in KO', 'Top 15 genes', 'batch \+ genotype']
