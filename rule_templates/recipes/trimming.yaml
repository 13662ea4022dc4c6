summary: Words for trimming and aligning reads.
reading:
  slots:
    min_length:
      patterns:
        - '(drop|discard|remov|exclud|throw)\w* (out |away )?(reads|anything) (shorter than|under|below) <number>( ?(bases|bp|nt))?'
        - 'minimum (read )?length (of )?<number>( ?(bases|bp|nt))?'
    end_quality:
      patterns: ['trim(ming)? ~ (at |to |below |\()?q<number>', 'trim(ming)? (the )?(bases|ends) below (a )?quality (of )?<number>']
  requests:
    - by: [alignment_report.read_quality]
      phrases: ['trim(ming)?', '(remove )?(the )?adapters?', '(read )?quality control|qc', 'quality of the reads|read quality|their quality']
    - by: [alignment_report.mapping]
      phrases: ['(align|map)(ing|ping|ment|ed|ped)?( rates?)?']
  words: [reads, bases, fastq, fastqs, reference, genome, paired, single, end, illumina, fastp, library, libraries, percentage, percent, lanes, merge]
  harmless: ['\d+ ?x ?\d+( ?bp)?', 'only have']
