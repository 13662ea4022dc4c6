# Checking and trimming the reads of one unit, as a stream into an aligner.

# Prints the number of reads and a checksum of their names. Fails on a damaged file.
digest_reads() {
    gzip -cdf <"$1" | awk -v count="$2" '
        NR % 4 == 1 && NF { if ($0 !~ /^@/) exit 1; name = $1; sub(/\r$/, "", name); sub(/\/[12]$/, "", name)
                            if (name ~ /[0-9]\.[0-9]+\.[12]$/) sub(/\.[12]$/, "", name)
                            print name; reads++ }
        NR % 4 == 2 { bases = length($0) }
        NR % 4 == 0 { if (length($0) != bases) exit 1; whole++ }
        END { print reads + 0 > count; if (whole < reads) exit 1 }' | cksum
}

# fastp reads a cut-off file, or mates that are out of step, without complaint.
# Sets $layout to single, paired or interleaved, and $read_options for fastp.
check_reads() {
    local mate=0 file jobs=() link
    read_options=()
    for file in "$@"; do
        mate=$((mate + 1))
        digest_reads "$file" "$scratch/count$mate" >"$scratch/names$mate" &
        jobs+=($!)
        # fastp goes by a file's ending, not its content.
        link=$scratch/mate$mate.fastq
        if is_gzip "$file"; then link=$link.gz; fi
        ln -s "$PWD/$file" "$link"
        read_options+=("--in$mate" "$link")
    done
    mate=0
    for file in "$@"; do
        wait "${jobs[mate]}" || stop "$(original "$file") is cut short or damaged. Copy or download it again."
        mate=$((mate + 1))
    done
    layout=single
    if (($# == 2)); then
        layout=paired
        cmp -s "$scratch/names1" "$scratch/names2" ||
            stop "$(original "$1") ($(<"$scratch/count1") reads) and $(original "$2") ($(<"$scratch/count2") reads)" \
                "do not hold the same reads in the same order. Use the files from before they were filtered."
    elif [[ $(gzip -cdf <"$1" | awk 'NR % 4 == 1 { sub(/(\/|\.[0-9]+\.)[12]$/, "&@", $1)
        sub(/[12]@$/, "", $1); print $1 } NR == 8 { exit }' | uniq -d || true) ]]; then
        layout=interleaved
        read_options+=(--interleaved_in)
    fi
}

# trim_reads REPORT MIN_LENGTH END_QUALITY [OPTION...]: writes the trimmed reads, with mates interleaved.
trim_reads() {
    local options=(--length_required "$2" "${@:4}")
    if (($3 > 0)); then options+=(--cut_tail --cut_tail_mean_quality "$3"); fi
    fastp "${read_options[@]}" "${options[@]}" --stdout --thread 2 --dont_eval_duplication \
        --json "$1" --html "$scratch/fastp.html"
}

# require_mapped FLAGSTAT SHARE NAME
require_mapped() {
    local share
    share=$(awk '$4 == "primary" && NF == 4 { all = $1 } $4 == "primary" && $5 == "mapped" { mapped = $1 }
        END { printf "%.4f", all ? mapped / all : 0 }' "$1")
    awk -v share="$share" -v least="$2" 'BEGIN { exit !(share > 0 && share >= least) }' ||
        stop "The share of the reads of $3 that align is $share, below min_mapped ($2)." \
            "Check that the reference is the right one; lower min_mapped if it covers only part of the sample."
}
