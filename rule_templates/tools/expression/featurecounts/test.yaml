example: rnaseq
expect:
  count/s1.assignment.txt: ['^reverse\treverse\t0\t4084\tpairs\t4084\t4084$']
