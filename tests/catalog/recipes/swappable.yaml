summary: Alignment by either of two tools.
inputs:
  reads: {kind: reads}
  reference: {kind: sequences}
steps:
  - {id: align, tool: bwa_mem, inputs: {reads: reads, reference: reference}}
swaps: {align: [other_aligner]}
