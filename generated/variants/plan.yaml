# What this project was made from. After a change, run: agentflow compile plan.yaml
format: 1
question: |-
  data/reads/ has paired-end reads of a mother, a father and their child. Call SNPs and indels against
  data/genome.fa and remove calls with QUAL below 30. How many variants does each person carry, and are
  there de novo variants in the child?
planner: local
inputs:
  reads:
    files:
      - data/reads/*.fastq.gz
  genome: data/genome.fa
steps:
  - id: align
    tool: bwa_mem
    inputs:
      reads: reads
      reference: genome
    why: Each lane is checked, trimmed and aligned with its own read group.
  - id: mark_duplicates
    tool: mark_duplicates
    inputs:
      bams: align.bam
    why: PCR copies are not independent evidence.
  - id: alignment_report
    tool: alignment_report
    inputs:
      trimming: align.trimming
      flagstat: mark_duplicates.flagstat
    why: Poor libraries show here.
  - id: call
    tool: bcftools_call
    inputs:
      bams: mark_duplicates.bam
      reference: genome
    why: Joint calling gives every sample a genotype at every variant.
  - id: filter
    tool: filter_variants
    inputs:
      variants: call.raw_vcf
      reference: genome
    params:
      min_qual: 30.0
    why: One spelling for each variant, and only confident calls.
  - id: genotypes
    tool: genotype_table
    inputs:
      variants: filter.vcf
    why: A table that further questions can be put to.
  - id: variant_stats
    tool: variant_stats
    inputs:
      genotypes: genotypes.genotypes
    why: Counts for each sample.
  - id: private_variants
    tool: sql
    inputs:
      genotypes: genotypes.genotypes
    params:
      title: Variants found in only one sample
      if_empty: There are none.
      values:
        carrier: child
      query: |
        SELECT chrom, pos, ref, alt, type, qual,
            any_value(genotype) FILTER (sample = $carrier) AS genotype,
            any_value(depth) FILTER (sample = $carrier) AS depth,
            min(depth) FILTER (sample <> $carrier) AS least_depth_in_others,
            count(*) FILTER (sample <> $carrier AND alt_copies IS NULL) AS others_not_called
        FROM genotypes
        GROUP BY ALL
        HAVING bool_or(sample = $carrier AND alt_copies > 0)
            AND count(*) FILTER (sample <> $carrier AND alt_copies > 0) = 0
        ORDER BY chrom, pos, alt
    why: Variants that one sample has and no other is seen to have.
  - id: private_counts
    tool: sql
    inputs:
      candidates: private_variants.table
    params:
      title: Variants that no other sample has (de novo, if the others are the parents)
      values:
        carrier: child
      query: |
        SELECT kind,
            CASE WHEN count(pos) = 0
                THEN $carrier || ' has no de novo or private ' || kind || ': each one is also in another sample.'
                ELSE $carrier || ' has ' || count(pos) || ' ' || kind || '(s) seen in no other sample. At '
                    || count(pos) FILTER (others_not_called::INTEGER > 0) || ' of them another sample has no call.'
                    || ' Check the reads before calling one de novo.'
            END AS answer
        FROM (VALUES ('SNP'), ('indel')) AS kinds(kind)
        LEFT JOIN candidates ON type::VARCHAR = upper(kind)
        GROUP BY kind
        ORDER BY kind
    why: The same, as a sentence for each kind of variant.
answers:
  - request: Call SNPs and indels against data/genome.fa and remove calls with QUAL below 30
    by:
      - variant_stats.variant_totals
      - variant_stats.per_sample
      - filter.vcf
  - request: How many variants does each person carry, and are there de novo variants in the child
    by:
      - variant_stats.variant_totals
      - variant_stats.per_sample
      - filter.vcf
      - private_counts.rows
      - private_variants.rows
assumptions:
  - Variants are germline, and the same ploidy holds for every sequence, sex chromosomes included.
  - Base qualities are not recalibrated, and calls are filtered by fixed thresholds.
