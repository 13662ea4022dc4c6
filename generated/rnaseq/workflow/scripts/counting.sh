# Counting one library per gene, on the strand that its data shows.

# count STRAND BAM: writes $scratch/counts, and prints the number assigned to genes.
count() {
    featureCounts "${count_options[@]}" -s "$1" -o "$scratch/counts" "$2" >&2
    awk '$1 == "Assigned" { print $2 }' "$scratch/counts.summary"
}

# count_library BAM EXONS STATED THREADS SAMPLE
count_library() {
    local bam=$1 stated=$3 sample=$5 share forward reverse seen used counted=reads assigned total
    count_options=(-F SAF -a "$2" -T "$4" --tmpDir "$scratch")
    share=$(samtools idxstats "$bam" | awk '{ n += $3 } END { printf "%.6f", (n > 400000 ? 400000 / n : 1) }')
    samtools view -@ "$4" -u --subsample "$share" -o "$scratch/some.bam" "$bam"
    if (($(samtools view -c -f 1 "$scratch/some.bam") > 0)); then
        count_options+=(-p --countReadPairs)
        counted=pairs
    fi
    forward=$(count 1 "$scratch/some.bam")
    reverse=$(count 2 "$scratch/some.bam")
    ((forward + reverse > 0)) || stop "No read of $sample lies in a gene. Do the annotation and the genome belong together?"
    seen=$(awk -v f="$forward" -v r="$reverse" 'BEGIN { s = f / (f + r)
        if (f + r < 100) print "unclear"
        else print (s >= 0.8 ? "forward" : s <= 0.2 ? "reverse" : s >= 0.35 && s <= 0.65 ? "unstranded" : "unclear") }')
    local evidence="$forward $counted fit the forward strand and $reverse the reverse"
    if [[ $stated == auto && $seen == unclear ]]; then
        stop "The strandedness of $sample is unclear: $evidence. Set strandedness to unstranded, forward or reverse."
    elif [[ $stated != auto && $seen != unclear && $seen != "$stated" ]]; then
        stop "$sample is said to be $stated, but its data is $seen: $evidence. Set strandedness to auto or $seen."
    fi
    used=$seen
    if [[ $stated != auto ]]; then used=$stated; fi
    case $used in
    unstranded) assigned=$(count 0 "$bam") ;;
    forward) assigned=$(count 1 "$bam") ;;
    reverse) assigned=$(count 2 "$bam") ;;
    esac
    # featureCounts' own total has a line for each place that a read aligns to.
    total=$(samtools view -@ "$4" -c -F 0x980 "$bam")
    printf '%s\t' "$used" "$seen" "$forward" "$reverse" "$counted" "$assigned" >"$scratch/assignment"
    echo "$total" >>"$scratch/assignment"
}
