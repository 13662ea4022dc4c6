# Checks of VCF and BCF files.

# The bytes of the input, as one word.
hex_of() {
    od -An -v -tx1 | tr -d ' \n'
}

is_bgzip() {
    [[ $(head -c 14 "$1" | hex_of) == 1f8b0804*4243 ]]
}

# bgzip ends a file with an empty block. Without it, a cut between two blocks looks like the end.
has_last_block() {
    [[ $(tail -c 28 "$1" | hex_of) == 1f8b08040000000000ff0600424302001b0003000000000000000000 ]]
}

# For a file of the user's, whose cut end bcftools may take for a record.
require_intact_vcf() {
    local cut start
    cut="$(original "$1") is cut short or damaged"
    if is_bgzip "$1" && ! has_last_block "$1"; then
        stop "$cut: it lacks bgzip's end mark. Copy or download it again."
    fi
    IFS= read -r -n 3 start < <(gzip -cdf <"$1") || stop "$cut. Copy or download it again."
    if [[ $start == BCF ]]; then
        bcftools view -Ou -o /dev/null "$1" || stop "$cut. Copy or download it again."
        return
    fi
    # The added line end makes an empty line only if the file's last line was whole.
    { gzip -cdf <"$1" && echo; } | awk -F'\t' '/^#CHROM/ { sub(/[\t\r]+$/, ""); columns = NF }
        !/^(#|\r?$)/ && NF < columns { short = 1 } { last = NF } END { exit short || last || !columns }' ||
        stop "$cut: it cannot be unpacked, a line lacks columns, or the last has no line end." \
            "Copy or download it again."
}

# require_whole_vcf VCF SAMPLES: for a file that a step wrote, with a file of the samples that it must have.
require_whole_vcf() {
    has_last_block "$1" || bad_output "$1 is cut short."
    bcftools query -l "$1" | cmp -s - "$2" || bad_output "$1 does not have the samples $(paste -s -d , "$2")."
}

# index_vcf VCF SAMPLES
index_vcf() {
    require_whole_vcf "$1" "$2"
    bcftools index "$1"
    require_filled "$1.csi"
}

# count_records VCF [OPTION...]
count_records() {
    bcftools query -f '%POS\n' "${@:2}" "$1" | awk 'END { printf "%.0f", NR }'
}

# require_records VCF LEAST: by the index, so that it is checked as well.
require_records() {
    local written
    written=$(bcftools index -n "$1")
    ((written >= $2)) || bad_output "$1 has $written records, but should have at least $2."
}

# digest_sites VCF...: a checksum of the positions that have a record.
digest_sites() {
    local vcf
    for vcf in "$@"; do bcftools query -f '%CHROM\t%POS\n' "$vcf"; done | sort -u -T "$scratch" | cksum
}

# require_all_genotypes TABLE VCF SAMPLE_COUNT: a row for each alternative allele and sample.
require_all_genotypes() {
    local alleles rows
    alleles=$(bcftools query -f '%ALT\n' "$2" | awk -F, '{ alleles += NF } END { printf "%.0f", alleles }')
    rows=$(awk -F'\t' 'NR > 1 && NF == 10 { rows++ } END { printf "%.0f", rows }' "$1")
    ((rows == alleles * $3)) || bad_output "$1 has $rows whole rows, for $alleles variants in $3 samples."
}
