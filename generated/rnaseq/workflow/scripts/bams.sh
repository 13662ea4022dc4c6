# Checks of the BAM files that a step wrote.

require_whole_bam() {
    samtools quickcheck "$1" || bad_output "$1 is cut short, or is no BAM file."
}

# write_flagstat BAM FLAGSTAT THREADS
write_flagstat() {
    require_whole_bam "$1"
    samtools flagstat -@ "$3" "$1" >"$2"
}

# flagstat_count FLAGSTAT LABEL
flagstat_count() {
    awk -v wanted="$2" '{ label = $0; sub(/^[0-9]+ \+ [0-9]+ /, "", label); sub(/ \(.*/, "", label) }
        label == wanted { count = $1 + $3 } END { printf "%.0f", count }' "$1"
}

# require_all_records COUNT THREADS BAM...: the count must be that of these inputs together.
require_all_records() {
    local bam count given=0
    for bam in "${@:3}"; do
        count=$(samtools view -c -@ "$2" "$bam")
        given=$((given + count))
    done
    (($1 == given)) || bad_output "$given alignments went in, but $1 came out."
}
