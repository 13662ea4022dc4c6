# Counting one library per gene, on the strand that its data shows. Needs shares.sh.

# count STRAND BAM: writes $scratch/counts, and sets $assigned to the number assigned to genes.
count() {
    local genes sum
    rm -f "$scratch/counts" "$scratch/counts.summary"
    featureCounts "${count_options[@]}" -s "$1" -o "$scratch/counts" "$2"
    require_filled "$scratch/counts" "$scratch/counts.summary"
    assigned=$(awk '$1 == "Assigned" { print $2 }' "$scratch/counts.summary")
    read -r genes sum <<<"$(awk -F'\t' 'NR > 2 && NF == 7 { genes++; sum += $7 }
        END { printf "%d %.0f", genes, sum }' "$scratch/counts")"
    ((genes == all_genes)) || bad_output "featureCounts wrote counts for $genes of $all_genes genes."
    [[ $sum == "$assigned" ]] || bad_output "The counts add up to $sum, but featureCounts assigned ${assigned:-none}."
}

# count_library BAM EXONS STATED THREADS SAMPLE
count_library() {
    local bam=$1 stated=$3 sample=$5 share forward reverse seen used counted=reads assigned total read_in all_genes
    all_genes=$(awk -F'\t' 'NR > 1 && !seen[$1]++ { genes++ } END { print genes + 0 }' "$2")
    count_options=(-F SAF -a "$2" -T "$4" --tmpDir "$scratch")
    share=$(samtools idxstats "$bam" | awk '{ n += $3 } END { printf "%.6f", (n > 400000 ? 400000 / n : 1) }')
    samtools view -@ "$4" -u --subsample "$share" -o "$scratch/some.bam" "$bam"
    if (($(samtools view -c -f 1 "$scratch/some.bam") > 0)); then
        count_options+=(-p --countReadPairs)
        counted=pairs
    fi
    count 1 "$scratch/some.bam"
    forward=$assigned
    count 2 "$scratch/some.bam"
    reverse=$assigned
    ((forward + reverse > 0)) || stop "No read of $sample lies in a gene. Do the annotation and the genome belong together?"
    seen=$(awk -v f="$forward" -v r="$reverse" 'BEGIN { s = f / (f + r)
        if (f + r < 100) print "unclear"
        else print (s >= 0.8 ? "forward" : s <= 0.2 ? "reverse" : s >= 0.35 && s <= 0.65 ? "unstranded" : "unclear") }')
    local evidence="$forward $counted fit the forward strand and $reverse the reverse" rarer=reverse
    if ((forward < reverse)); then rarer=forward; fi
    if [[ $stated == auto && $seen == unclear ]]; then
        stop "The strandedness of $sample is unclear: $evidence. Set strandedness to unstranded, forward or reverse."
    elif [[ $stated != auto && $seen != unclear && $seen != "$stated" ]]; then
        stop "$sample is said to be $stated, but its data is $seen: $evidence. Set strandedness to auto or $seen."
    elif [[ $stated == "$rarer" ]] && ((forward + reverse >= 100)); then
        stop "$sample is said to be $stated, but its data leans the other way: $evidence. Check the kit."
    elif [[ $seen == unclear ]]; then
        warn "$sample was counted as $stated, as stated, but its data does not confirm that: $evidence."
    fi
    used=$seen
    if [[ $stated != auto ]]; then used=$stated; fi
    case $used in
    unstranded) count 0 "$bam" ;;
    forward) count 1 "$bam" ;;
    reverse) count 2 "$bam" ;;
    esac
    # featureCounts' own total has a line for each place that a read aligns to.
    total=$(samtools view -@ "$4" -c -F 0x980 "$bam")
    read_in=$(awk 'NR > 1 { sum += $2 } END { printf "%.0f", sum }' "$scratch/counts.summary")
    ((read_in >= total)) || bad_output "$bam has $total $counted, but featureCounts accounts for only $read_in."
    printf '%s\t' "$used" "$seen" "$forward" "$reverse" "$counted" "$assigned" >"$scratch/assignment"
    echo "$total" >>"$scratch/assignment"
}

# require_assigned ASSIGNMENT LEAST SAMPLE
require_assigned() {
    local counted assigned total share
    while read -r _ _ _ _ counted assigned total; do
        share=$(share_of "$assigned" "$total")
        if is_below "$share" "$2"; then
            stop "The share of the $counted of $3 that are assigned to genes is $share, below min_assigned ($2)." \
                "Check that the annotation belongs to this genome and that the library is RNA;" \
                "lower min_assigned if the annotation has only some of the genes."
        fi
    done <"$1"
}
