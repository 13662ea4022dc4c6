example: rnaseq
expect:
  align/s1.flagstat.txt: ['^8168 \+ 0 primary mapped', '^8168 \+ 0 paired in sequencing']
