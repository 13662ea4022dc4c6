example: rnaseq
expect:
  gene_models/genes.tsv: ['^G039\tGENE39$']
  gene_models/exons.saf: ['^G000\tchr1\t1\t400\t\+$', '^G000\tchr1\t605\t1004\t\+$']
  gene_models/splice_sites.tsv: ['^chr1\t399\t604\t\+$']
