# Around every aligner: the stream of trimmed reads, sorting, and checks of the result.
# Needs bams.sh and shares.sh.

# open_reads FOLDER, from check_reads: sets $layout, $given_reads and $read_options for fastp.
open_reads() {
    read -r layout given_reads <"$1/layout"
    read_options=(--in1 "$1"/mate1.*)
    case $layout in
    paired) read_options+=(--in2 "$1"/mate2.*) ;;
    interleaved) read_options+=(--interleaved_in) ;;
    esac
}

# Aligners know that x/1 and x/2 are mates, but take the archives' SRR1.7.1 and SRR1.7.2 for single reads.
name_mates_alike() {
    local header
    IFS= read -r header || return 0
    if [[ $layout != single && $header =~ ^[^[:space:]]*[0-9]\.[0-9]+\.1([[:space:]]|$) ]]; then
        { printf '%s\n' "$header" && cat; } | awk 'NR % 4 == 1 { sub(/\.[12]$/, "", $1) } 1'
    else
        printf '%s\n' "$header" && cat
    fi
}

# trim_reads REPORT MIN_LENGTH END_QUALITY [OPTION...]: writes the trimmed reads, with mates interleaved.
trim_reads() {
    local options=(--length_required "$2" "${@:4}")
    if (($3 > 0)); then options+=(--cut_tail --cut_tail_mean_quality "$3"); fi
    fastp "${read_options[@]}" "${options[@]}" --stdout --thread 2 --dont_eval_duplication \
        --json "$1" --html "$scratch/fastp.html" | name_mates_alike
}

# read_group UNIT SAMPLE
read_group() {
    printf '@RG\\tID:%s\\tSM:%s\\tLB:%s' "$1" "$2" "$2"
}

# sort_alignments BAM MEGABYTES [OPTION...]
sort_alignments() {
    samtools sort -m "$2M" -@ 1 -T "$scratch/sort" "${@:3}" -o "$1" -
}

# require_all_reads REPORT FLAGSTAT NAME
require_all_reads() {
    local before after written paired
    # The report's summary comes first, with the totals before and after trimming.
    read -r before after <<<"$(awk -F'[:,]' '$1 ~ /"total_reads"/ && ++seen <= 2 { printf "%s ", $2 }' "$1")"
    [[ $before == "$given_reads" && $after ]] ||
        bad_output "$3 has $given_reads reads, but fastp reports ${before:-none}."
    ((after > 0)) || stop "Trimming left no read of $3. Check min_length and end_quality against the reads."
    written=$(flagstat_count "$2" primary)
    ((written == after)) || bad_output "$after reads of $3 were left after trimming, but its BAM file has $written."
    paired=$(flagstat_count "$2" "paired in sequencing")
    [[ $layout == single ]] || ((paired == written)) ||
        bad_output "The reads of $3 are pairs, but only $paired of $written were aligned as such."
}

# require_mapped FLAGSTAT LEAST NAME
require_mapped() {
    local mapped share
    mapped=$(flagstat_count "$1" "primary mapped")
    share=$(share_of "$mapped" "$(flagstat_count "$1" primary)")
    if ((mapped == 0)) || is_below "$share" "$2"; then
        stop "The share of the reads of $3 that align is $share, below min_mapped ($2)." \
            "Check that the reference is the right one; lower min_mapped if it covers only part of the sample."
    fi
}

# require_true_mates BAM FLAGSTAT LEAST NAME THREADS: reads that are merely numbered have the same names in
# every sample, so only their places show a wrong R2. Half of all chance pairs, at most, pass this test.
# The aligners' own "proper pair" will not do: they learn what is proper from these very reads.
require_true_mates() {
    local aligned together share
    aligned=$(flagstat_count "$2" "with itself and mate mapped")
    if ((aligned < 200)); then return; fi
    together=$(samtools view -c -@ "$5" -f 1 -F 0x90c -e 'refid == mrefid && !flag.reverse != !flag.mreverse' "$1")
    share=$(share_of "$together" "$aligned")
    if is_below "$share" "$3"; then
        stop "The share of the aligned pairs of $4 whose mates lie on opposite strands of one sequence is $share," \
            "below min_paired ($3). R1 and R2 seem not to be mates: check that they are from one library." \
            "Lower min_paired for Hi-C, or for a reference in very short pieces."
    fi
}
