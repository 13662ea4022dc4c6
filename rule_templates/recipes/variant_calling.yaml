summary: Germline SNPs and indels from aligned reads - joint calling, filtering and statistics.
aliases: [variants, genotypes, VCF, mutations, polymorphisms, de novo, BAM]
inputs:
  alignments: {kind: alignments}
  reference: {kind: sequences}
  targets: {kind: regions, optional: true}
params:
  carrier:
    type: level
    of: [samples]
    column: sample
    doc: Also list the variants that this sample has and no other has (de novo, in a trio), as the findings <step id>.private_counts.rows and <step id>.private_variants.rows.
steps:
  - id: call
    tool: bcftools_call
    inputs: {bams: alignments, reference: reference, targets: targets}
    why: Joint calling gives every sample a genotype at every variant.
  - id: filter
    tool: filter_variants
    inputs: {variants: call.raw_vcf, reference: reference}
    why: One spelling for each variant, and only confident calls.
  - id: genotypes
    tool: genotype_table
    inputs: {variants: filter.vcf}
    why: A table that further questions can be put to.
  - id: variant_stats
    tool: variant_stats
    inputs: {genotypes: genotypes.genotypes}
    why: Counts for each sample.
  - id: private_variants
    tool: sql
    inputs: {genotypes: genotypes.genotypes}
    why: Variants that one sample has and no other is seen to have.
    params:
      title: Variants found in only one sample
      if_empty: There are none.
      values: {carrier: $carrier}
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
  - id: private_counts
    tool: sql
    inputs: {candidates: private_variants.table}
    why: The same, as a sentence for each kind of variant.
    params:
      title: Variants that no other sample has (de novo, if the others are the parents)
      values: {carrier: $carrier}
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
assumptions:
  - Variants are germline, and the same ploidy holds for every sequence, sex chromosomes included.
  - Base qualities are not recalibrated, and calls are filtered by fixed thresholds.
reading:
  cues: ['<variant_calling>']
  weak_cues: ['<variants>|call|genotyp\w+']
  priority: 1
  main: [variant_stats.variant_totals, variant_stats.per_sample, filter.vcf]
  slots:
    min_qual:
      patterns:
        - '(remov|drop|discard|exclud|filter)\w* (out )?~ (qual|quality) (scores? )?(under|below|less than|<) <number>'
        - '(qual|quality) (scores? )?(under|below|less than|<) <number>\)? ~ (removed|dropped|discarded|excluded|filtered out)'
        - '(keep(ing)? (only )?~ |only ~ )?(?<!mapping )(?<!base )(qual|(variant|call) quality) <at_least> <number>( or (more|higher|above))?'
        - 'minimum (qual|(variant|call) quality) (of )?<number>'
    min_site_depth:
      patterns: ['(total|site|combined) (depth|dp) <at_least> <number>', 'info/dp <at_least> <number>']
    min_mapping_quality:
      patterns: ['(minimum )?(mapq|mapping quality) <at_least> <number>( or (more|higher|above))?']
    region:
      patterns: ['(only )?(on|in|for|to) (?=chr\w)<text>( only)?(?! (and|,) chr)']
    ploidy:
      choices: {'1': [haploid, 'ploidy (of |is |= )?1'], '2': [diploid, 'ploidy (of |is |= )?2']}
      ask_if: 'bacteri\w+|vir(us|uses|al)|yeast|isolates?|strains?|mitochondri\w+|plasmids?|fung\w+|coli|aureus|tuberculosis|plasmodium|sars.cov.2'
      ask: Is the organism haploid (1) or diploid (2)?
    keep:
      choices:
        snps: ['(keep )?only (the )?(snp|snv)s', '(snp|snv)s only', '(no|without|(remov|exclud|drop|ignor)\w* (the )?) indels']
        indels: ['(keep )?only (the )?indels', 'indels only']
    carrier:
      patterns:
        - {match: '<level> (have|has|carry|carries) ~ (that|which) (neither|no) parent (has|have|carries|does)', max_samples: 3}
        - {match: '(in|of) <the> <level> (that |which )?(but |and )?(are |is )?(not in (either|the|his|her) parents?|in neither parent|(absent|missing) (from|in) (both|the|his|her) parents)', max_samples: 3}
        - {match: 'de novo ~ (in|of|does) <the> <level>', max_samples: 3}
        - {match: '<level> (have|has|carry|carries) ~ de novo', max_samples: 3}
        - '(unique|private|specific) to <the> <level>'
        - '(found |present |seen )?only in <the> <level>'
        - '<level> (have|has|carry|carries) ~ (that|which) (no other \w+|nobody else|no one else|none of the others) (has|have|does)'
      answered_by: [private_counts.rows, private_variants.rows]
  requests:
    - by: [variant_stats.per_sample]
      phrases: ['(how many|number of|counts? of|count) <the> <variants>', '(each|per) (person|sample|individual|strain|isolate)', 'heterozygous|homozygous']
    - by: [filter.vcf]
      phrases: ['(one |a |single |joint |filtered |multi.sample |combined )*vcf( file)?', 'low.quality( <variants>)? (removed|filtered( out)?)', '(remove|filter( out)?) <the> low.quality']
    - by: [variant_stats.variant_totals]
      phrases: ['ts/tv( ratio)?', 'ti/tv( ratio)?', 'statistics|stats', '<variants>', 'filter']
    - by: [genotypes.genotypes]
      phrases: [genotypes?]
  harmless: ['(only in|(only )?within) the (target )?(regions|targets)']
  words: [carry, carries, joint, jointly, germline, low, quality, calls, against, reference, genome, individuals, family, trio, small, short,
    two, three, four, five, six, total, found, them, reads, bam, bams, bcftools, target, targets, regions, panel, sequencing, aligned]
  beyond:
    - 'somatic|tumou?rs?|cancer|mosaic\w*|pooled|pools?|rna.?seq|nanopore|pacbio|long reads?'
    - '(tri|tetra|hexa|poly)ploid|gatk|haplotypecaller|freebayes|deepvariant|bowtie2?|minimap2?'
