# Reference indexes are shared between projects, in the folder $AGENTFLOW_INDEXES. Needs files.sh.

sha256() {
    if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -c 1-32
}

# link_or_copy FROM TO: hard links cost no space, and outlive the other copy.
link_or_copy() {
    mkdir -p "$2" && { ln "$1"/* "$2" 2>/dev/null || cp -f "$1"/* "$2"; }
}

# is_whole_bwa FOLDER REFERENCE: the genome's length sets the least size of each file.
is_whole_bwa() {
    local index=$1/genome bases sequences gaps
    read -r bases sequences <<<"$(awk '{ bases += $2 } END { printf "%.0f %d", bases, NR }' "$2.fai")"
    [[ -s $index.ann && -s $index.amb ]] && read -r _ _ gaps <"$index.amb" &&
        (($(wc -l <"$index.ann") == 2 * sequences + 1 && $(wc -l <"$index.amb") == gaps + 1)) &&
        (($(bytes_in "$index.bwt") > bases && $(bytes_in "$index.sa") > bases / 2)) &&
        (($(bytes_in "$index.pac") > bases / 4))
}

# is_whole_hisat2 FOLDER: aligning one read loads it all. But on a short part 2, HISAT2 would never return.
is_whole_hisat2() {
    local index=$1/genome parts=("$1"/genome.[1-8].ht2*)
    ((${#parts[@]} == 8)) && (($(bytes_in "${parts[1]}") >= $(bytes_in "${parts[3]}") + 4)) &&
        hisat2 --quiet -x "$index" -c ACGTTGCAACGTTGCAACGT -S /dev/null
}

# build_or_reuse OUTPUT REFERENCE IS_WHOLE COMMAND...: runs the command, unless an index was built
# before with the same options and program version, from the same sequence.
build_or_reuse() {
    local kept draft options
    options=$(echo "${@:4}" | sed -E 's| results/[^ ]*||g; s| --threads [0-9]+||')
    kept=$AGENTFLOW_INDEXES/$({ echo "$options" && cat "$record" "$2"; } | sha256)
    if [[ -d $kept ]]; then
        if "$3" "$kept" "$2"; then
            echo "Reusing the index in $kept"
            link_or_copy "$kept" "$1"
            return
        fi
        echo "The index in $kept is damaged, and is built again"
        rm -rf "$kept" || echo "It could not be removed"
    fi
    mkdir -p "$1"
    "${@:4}"
    "$3" "$1" "$2" || bad_output "The index in $1 is not complete."
    # It appears under its name only when whole. A full or read-only cache is no reason to fail.
    draft=$kept.$$.$RANDOM
    if ! { link_or_copy "$1" "$draft" && [[ ! -e $kept ]] && mv "$draft" "$kept" && rm -rf "${kept:?}/${draft##*/}"; }; then
        rm -rf "$draft"
        echo "The index was not added to $AGENTFLOW_INDEXES"
    fi
}
