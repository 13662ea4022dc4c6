example: variants
expect:
  # Both lanes, and the few fragments that the simulation happened to draw twice.
  mark_duplicates/child.flagstat.txt: ['^4800 \+ 0 primary$', '^[1-9]\d? \+ 0 primary duplicates']
