summary: A gene count table from RNA-seq reads - trimming, spliced alignment, inferred strandedness and counting.
aliases: [gene expression, quantification, transcriptome, FASTQ, stranded]
include: [trimming]
inputs:
  reads: {kind: reads}
  reference: {kind: sequences}
  annotation: {kind: annotation}
steps:
  - id: gene_models
    tool: gene_models
    inputs: {annotation: annotation, reference: reference}
    why: The annotation must fit the genome before anything is aligned.
  - id: align
    tool: hisat2
    inputs: {reads: reads, reference: reference, splice_sites: gene_models.splice_sites}
    why: Each lane is checked, trimmed and aligned across introns.
  - id: alignment_report
    tool: alignment_report
    inputs: {trimming: align.trimming, flagstat: align.flagstat}
    why: Poor libraries show here.
  - id: count
    tool: featurecounts
    inputs: {bams: align.bam, exons: gene_models.exons}
    why: The strand is taken from the data, as a wrong one loses reads without an error.
  - id: count_matrix
    tool: count_matrix
    inputs: {sample_counts: count.sample_counts, assignment: count.assignment, genes: gene_models.genes}
    why: One table of all samples.
reading:
  cues: ['count\w* ~ (per|for each|by|in each) gene', '(gene |read )?counts? (table|matrix)', 'gene(.level)? counts', 'quantif\w+ ~ (expression|genes)']
  weak_cues: ['rna.?seq|expression|counts?']
  priority: 1
  main: [count_matrix.strandedness, count_matrix.most_counted, count_matrix.counts]
  slots:
    strandedness:
      choices:
        auto:
          - "(don't|do not|can't|cannot) (remember|know|recall|tell) (whether|if) ~ (stranded|strand.specific)( or not)?"
          - '(not sure|no idea|unsure) (whether|if) ~ (stranded|strand.specific)( or not)?'
          - "((don't|do not) know|not sure about) the strandedness"
          - 'strandedness is (unknown|not known)'
          - '(whether|if|is|are|was|were) (it|they|the (library|libraries|kit|data)) (is |are |was |were )?(stranded|strand.specific)( or not)?'
        unstranded: ['un.?stranded|non.?stranded|not (stranded|strand.specific)']
        reverse: ['reverse(ly)?.stranded|dutp|truseq stranded|fr.firststrand']
        forward: ['forward.stranded|are forward|fr.secondstrand']
      ask_if: '(is|are|was|were|used|using|with) (a )?(stranded|strand.specific)'
      ask: On which strand are the libraries? With auto, the data decides.
      answered_by: [count_matrix.strandedness]
  requests:
    - by: [count_matrix.counts]
      phrases: ['rna.?seq', '(raw )?(gene |read )?counts?( table| matrix)?', '(gene )?(symbols|names)']
    - by: [count_matrix.strandedness]
      phrases: [strandedness, assigned]
    - by: [align.bam]
      phrases: [bams?]
  words: [rna, mrna, seq, rnaseq, gene, genes, annotation, gtf, hisat2, featurecounts, expression]
  beyond: ['(?-i:STAR)|salmon|kallisto|rsem|single.cell|scrna\w*|umis?|small rna|mirnas?|nanopore|pacbio']
