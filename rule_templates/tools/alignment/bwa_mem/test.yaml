example: variants
expect:
  align/mother.flagstat.txt: ['^4800 \+ 0 properly paired']
  align/child.L002.flagstat.txt: ['^2400 \+ 0 primary mapped']
