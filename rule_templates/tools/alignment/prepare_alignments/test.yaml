example: variants
steps:
  - {id: prepared, tool: prepare_alignments, inputs: {alignments: mark_duplicates.bam}}
expect:
  prepared/child.bam: ['SO:coordinate', 'SM:child']
  prepared/child.bam.csi: ['^CSI']
