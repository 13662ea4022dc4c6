# Reference indexes are shared between projects, in the folder $AGENTFLOW_INDEXES.

sha256() {
    if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -c 1-32
}

# link_or_copy FROM TO: hard links cost no space, and outlive the other copy.
link_or_copy() {
    mkdir -p "$2" && { ln "$1"/* "$2" 2>/dev/null || cp -f "$1"/* "$2"; }
}

# build_or_reuse OUTPUT REFERENCE COMMAND...: runs the command, unless an index was built
# before with the same options and program version, from the same sequence.
build_or_reuse() {
    local kept draft options
    options=$(echo "${@:3}" | sed -E 's| results/[^ ]*||g; s| --threads [0-9]+||')
    kept=$AGENTFLOW_INDEXES/$({ echo "$options" && cat "$record" "$2"; } | sha256)
    if [[ -d $kept ]]; then
        echo "Reusing the index in $kept"
        link_or_copy "$kept" "$1"
        return
    fi
    mkdir -p "$1"
    "${@:3}"
    # It appears under its name only when whole. A full or read-only cache is no reason to fail.
    draft=$kept.$$.$RANDOM
    if ! { link_or_copy "$1" "$draft" && [[ ! -e $kept ]] && mv "$draft" "$kept" && rm -rf "${kept:?}/${draft##*/}"; }; then
        rm -rf "$draft"
        echo "The index was not added to $AGENTFLOW_INDEXES"
    fi
}
