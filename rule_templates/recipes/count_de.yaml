summary: Differential expression from a count matrix and a sample sheet, with covariates.
aliases: [DESeq2, genes that change, up- and down-regulated, volcano plot, batch]
inputs:
  counts: {kind: table, facts: {matrix: counts}}
  samples: {kind: table}
steps:
  - id: de
    tool: deseq2
    inputs: {counts: counts, samples: samples}
    why: A negative binomial model suits counts with few replicates.
reading:
  cues: ['<differential>']
  weak_cues: ['volcano|<versus>|compare|differ\w*|(do|does) to (gene )?expression']
  priority: 1
  main: [de.changed_genes, de.top_genes, de.results]
  slots:
    covariates:
      patterns:
        - '<adjust_for> <list>'
        - '(block|pair|match)(ing|ed)? (on|by|for) <list>'
        - '(with|using|use|including|include|add) <list> (as (a )?(continuous |categorical )?(covariates?|blocking factors?)|(in|to) the (model|design))'
        - 'covariates?(:| are| is) <list>'
      names: '(patient|subject|donor|individual|animal|mouse|pair)([ _.]?id)?'
      names_if: '(?<!-)paired(?!.end)|matched'
      ask_if: '(?<!-)paired(?!.end)|matched|same (patients?|subjects?|donors?|animals?|mice|individuals?)|batch(es)?|the same ~ (in|for) (both|all|each)|each ~ (received|gave|contributed)'
      ask: Which columns should be corrected for?
    scales:
      names: '(batch|plate|run|lane|site|cent(re|er)|hospital|litter|cage|donor|patient|subject)([ _.]?(id|no))?'
      choices:
        number: ['<column> ~ as (a )?(number|numeric|continuous|linear)']
        category: ['<column> ~ as (a )?(factor|categor(y|ies|ical))']
    factor:
      patterns: ['<level> ~ <versus> <the> <a_level>', '<versus> <the> <level>', 'between <the> <level> ~ and', '(effect of|between) <the> <column>']
      mentioned: true
      ask: Which column holds the conditions to compare?
    baseline:
      patterns:
        - '<versus> <the> <level>'
        - 'compare <the> <a_level> (to|with) <the> <level>'
        - '<level> ~ <be> (the |my |our )?<reference>'
        - '<reference>( group| level| condition)? (is|=|:) <the> <level>'
      prefer: control
      ask: Which condition is the baseline? A positive fold change will mean higher than it.
    level:
      other_than: baseline
    fdr:
      patterns:
        - '(fdr|false discovery rate|padj|q(.?values?)?|adj(usted|\.)? p(.?values?)?) <of> <number>'
        - '<number> (fdr|false discovery rate)'
    min_log2_fold_change:
      patterns:
        - '\|?(absolute |abs \(?)?(log2? ?(fc|fold.?changes?)|lfc)[|)]? <at_least> <number>'
        - '(?<!log2 )(?<!log )(absolute )?(fold.?changes?|fc) <at_least> <log2_of_number>'
        - '(at least|more than|over|>=?|≥) (a )?<log2_of_number> fold'
    top:
      patterns: ['top <number>', '<number> (top|most significant)']
      answered_by: [de.top_genes]
    estimated:
      choices: {'true': ['salmon|rsem|kallisto|tximport|(estimated|expected) counts']}
  requests:
    - by: [de.changed_genes, de.top_genes]
      phrases: ['<differential>', '(how many|which|number of) genes (are )?significant', 'significant genes', '(up|down).?regulated', 'up|down']
    - by: [de.top_genes]
      phrases: ['top genes|top hits|most significant', '(log2? ?)?(fold.?changes?|fc)', '(adjusted )?p.?values?']
    - by: [de.results]
      phrases: ['(full|complete|whole|results?) (results? )?table', 'all genes']
    - by: [de.volcano]
      phrases: ['volcano( plot)?']
    - by: [de.normalised]
      phrases: ['normali[sz]ed counts']
  words: [gene, genes, expression, expressed, raw, counts, matrix, significant, significantly, compare, compared, comparison, condition,
    conditions, group, groups, two, call, contrast, tissue, sequenced, library, libraries, cells, mutant, mutants, treatment, effect, differences, rna, seq, replicates, metadata, design]
  harmless: ['not normali[sz]ed|un.?normali[sz]ed']
  beyond: ['edger|limma|voom|time.?(course|series)|likelihood.ratio|lrt|shr(ink|unk)\w*|single.cell|microarrays?|tpms?|[fr]pkms?|cpms?']
