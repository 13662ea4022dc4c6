# Change a value and run snakemake again: only the steps that it affects are redone.

# The folder that all input paths start from. The first one that exists is used.
data_dir:
  - ../../examples/variants

inputs:
  genome: data/genome.fa

# The columns of samples.tsv that form groups, and that name each case's control.
samples:
  group_by: null
  control_by: null

limits:
  # A job that uses no CPU, does no I/O and prints nothing for this long is ended.
  idle_minutes: 10

steps:
  # Trim DNA reads with fastp and align them with BWA-MEM, in one stream.
  align:
    # Reads shorter than this after trimming are dropped.
    min_length: 15
    # Trim read ends below this Phred quality; 0 trims only adapters.
    end_quality: 0
    # Stop if a smaller share of the reads aligns.
    min_mapped: 0.3
    # Stop if a smaller share of the aligned pairs lies on opposite strands of one sequence.
    min_paired: 0.7
    # Megabytes sorted in memory at a time.
    sort_mb: 400

  # Merge the lanes of each sample and mark PCR duplicates.
  mark_duplicates:
    # Set to false for amplicons, whose reads all start at the same places.
    mark: true

  # Call germline SNPs and indels jointly in all samples with bcftools.
  call:
    # Copies of each sequence; the same for all chromosomes.
    ploidy: 2
    # Call only in this sequence, or name:start-end.
    region: null
    # Reads aligned with less confidence are not used.
    min_mapping_quality: 20
    # Reads used at one position in one sample.
    max_depth: 1000

  # Split multi-allelic calls, left-align indels, and remove low-quality calls.
  filter:
    # Calls with a lower QUAL are removed.
    min_qual: 30
    # Calls with fewer reads in all samples together (INFO/DP) are removed.
    min_site_depth: 0
    # The kinds of variant to keep. One of: all, snps, indels.
    keep: all

  # Answer a particular question, or filter, recode, join or reshape tables, with one DuckDB
  # SELECT.
  private_variants:
    # One SELECT. It sees only its input tables.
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
    # Texts that the query refers to as $name.
    values:
      carrier: child
    # The heading of the result in the summary.
    title: Variants found in only one sample
    # What the summary says if there are no rows.
    if_empty: There are none.
    # Rows printed in the summary; 0 for a table that only feeds another step.
    show: 20

  # Answer a particular question, or filter, recode, join or reshape tables, with one DuckDB
  # SELECT.
  private_counts:
    # One SELECT. It sees only its input tables.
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
    # Texts that the query refers to as $name.
    values:
      carrier: child
    # The heading of the result in the summary.
    title: Variants that no other sample has (de novo, if the others are the parents)
    # What the summary says if there are no rows.
    if_empty: The query found no rows.
    # Rows printed in the summary; 0 for a table that only feeds another step.
    show: 20
