example: variants
expect:
  genotypes/genotypes.tsv: ['^chr2\t3000\tC\tT\tSNP\t\S+\tchild\t0/1\t1\t\d+$', '^chr2\t3000\t.*\tmother\t0/0\t0\t']
