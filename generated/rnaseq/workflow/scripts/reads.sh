# Checking the reads of one unit through to their end, as fastp takes a cut-off file,
# or mates that are out of step, without complaint.

# For awk: the name on a header line, without the mark that tells mates apart.
read_name='function read_name(name) {
    name = $1; sub(/\r$/, "", name); sub(/\/[12]$/, "", name)
    if (name ~ /[0-9]\.[0-9]+\.[12]$/) sub(/\.[12]$/, "", name)
    return name
}'

# list_names FASTQ TALLY: fails on a damaged file. The tally has the number of reads, and how
# many at even and at odd places are named like the one before.
list_names() {
    gzip -cdf <"$1" | awk -v tally="$2" "$read_name"'
        NR % 4 == 1 { if ($0 ~ /^@/) { name = read_name(); print name; reads++; alike[reads % 2] += name == last; last = name }
                      else if ($0 !~ /^\r?$/) exit 1
                      next }
        NR % 4 == 2 { bases = length($0); next }
        NR % 4 == 0 { if (length($0) != bases) exit 1; whole++ }
        END { printf "%.0f %.0f %.0f\n", reads, alike[0], alike[1] > tally; if (whole < reads || !reads) exit 1 }'
}

# require_intact FASTQ...: leaves a tally and a checksum of the names of each in $scratch.
require_intact() {
    local mate jobs=()
    for ((mate = 1; mate <= $#; mate++)); do
        (list_names "${!mate}" "$scratch/tally$mate" | cksum >"$scratch/names$mate") &
        jobs+=($!)
    done
    for ((mate = 1; mate <= $#; mate++)); do
        wait "${jobs[mate - 1]}" || stop "$(original "${!mate}") is cut short or damaged. Copy or download it again."
    done
}

# link_reads FOLDER LAYOUT READS FASTQ...
link_reads() {
    local folder=$1 mate=0 file ending
    echo "$2 $3" >"$folder/layout"
    for file in "${@:4}"; do
        mate=$((mate + 1))
        # fastp goes by a file's ending, not its content.
        if is_gzip "$file"; then ending=fastq.gz; else ending=fastq; fi
        link_within "$file" "$folder/mate$mate.$ending"
    done
}

# one_line_each FASTQ...: name, source, header, bases and qualities. Mates must differ in their source.
one_line_each() {
    local mate
    for ((mate = 1; mate <= $#; mate++)); do
        gzip -cdf <"${!mate}" | awk -v mate=$mate -v files=$# -v OFS='\t' "$read_name"'
            NR % 4 == 1 { name = read_name(); header = $0; gsub("\t", " ", header) }
            NR % 4 == 2 { bases = $0 }
            NR % 4 == 0 && name != "" { print name, (files == 2 ? mate : NR), header, bases, $0 }'
    done
}

# pair_by_name FOLDER READS MOST_PAIRS DESCRIPTION FASTQ...: sort spills to disk, so memory is bounded.
pair_by_name() {
    local folder=$1 reads=$2 most=$3 described=$4 pairs
    # A name that occurs more often than once for each mate cannot say which reads belong together.
    one_line_each "${@:5}" | sort -s -t $'\t' -k 1,1 -S 500M -T "$scratch" |
        awk -F'\t' -v tally="$scratch/pairs" '
            function finish() { if (size == 2 && source[1] != source[2]) { print record[1] "\n" record[2]; pairs++ }; size = 0 }
            $1 != name { finish(); name = $1 }
            ++size <= 2 { source[size] = $2; record[size] = $3 "\n" $4 "\n+\n" $5 }
            END { finish(); printf "%.0f", pairs > tally }' |
        gzip -1 >"$folder/mate1.fastq.gz"
    pairs=$(<"$scratch/pairs")
    ((pairs * 10 >= most * 9)) ||
        stop "The mates in $described are out of step, and only $pairs pairs can be matched by a name of their own," \
            "under 90%. Check that they are from one library, and use the files from before any filtering."
    echo "interleaved $((pairs * 2))" >"$folder/layout"
    warn "The mates in $described were out of step, and were paired again by name: $pairs pairs are used," \
        "and $((reads - pairs * 2)) of $reads reads were left out for want of a mate."
}

# ends_early MATE OTHER_FASTQ: are the names of mate 1 or 2 just the first ones of the other file?
ends_early() {
    local reads
    read -r reads _ <"$scratch/tally$1"
    list_names "$2" /dev/null | awk -v reads="$reads" 'NR <= reads' | cksum | cmp -s - "$scratch/names$1"
}

# check_two_files FOLDER FASTQ FASTQ
check_two_files() {
    local first second described
    read -r first _ <"$scratch/tally1"
    read -r second _ <"$scratch/tally2"
    if cmp -s "$scratch/names1" "$scratch/names2"; then
        link_reads "$1" paired $((first + second)) "$2" "$3"
        return
    fi
    described="$(original "$2") ($first reads) and $(original "$3") ($second reads)"
    # Filtering loses reads all along a file, and could take the last one by chance, but hardly more.
    if { ((first + 1 < second)) && ends_early 1 "$3"; } || { ((second + 1 < first)) && ends_early 2 "$2"; }; then
        stop "$described agree until one of them ends. Either it is cut short, or the reads are merely" \
            "numbered and the files are from different samples."
    fi
    pair_by_name "$1" $((first + second)) $((first > second ? first : second)) "$described" "$2" "$3"
}

# check_one_file FOLDER FASTQ
check_one_file() {
    local reads even odd
    read -r reads even odd <"$scratch/tally1"
    if ((even * 2 == reads && odd * 2 < even)); then
        link_reads "$1" interleaved "$reads" "$2"
    # Mates that follow each other make about every second read a namesake of the one before.
    elif (((even + odd) * 4 > reads && (even + odd) * 4 < reads * 3)); then
        pair_by_name "$1" "$reads" $((reads - even - odd)) "$(original "$2") ($reads reads)" "$2"
    else
        link_reads "$1" single "$reads" "$2"
    fi
}

# check_reads FOLDER FASTQ...: fills the folder with the reads, and a file with their layout and number.
check_reads() {
    mkdir -p "$1"
    require_intact "${@:2}"
    if (($# == 3)); then check_two_files "$@"; else check_one_file "$@"; fi
}
