# Sourced first by every command, with the rule's log as its argument.
exec >"$1" 2>&1
export LC_ALL=C

scratch=$(mktemp -d "${TMPDIR:-/tmp}/agentflow.XXXXXX")
trap 'rm -rf "$scratch"' EXIT

# The data, not the software, is at fault: say why in plain words.
stop() {
    echo "STOP: $*" >&2
    exit 3
}

# The name of the user's file behind a link.
original() {
    basename "$(readlink "$1" || echo "$1")"
}

# Programs differ in how they tell their version, but all print it first.
record_versions() {
    local program said
    for program in "$@"; do
        command -v "$program" >/dev/null || { echo "$program is not installed, or not on PATH." >&2 && exit 127; }
        said=$({ "$program" --version || "$program" || :; } 2>&1 </dev/null)
        [[ $said =~ [[:space:]]v?([0-9]+\.[0-9][[:alnum:].+-]*) ]] || :
        printf '%s\t%s\n' "$program" "${BASH_REMATCH[1]:-unknown}"
    done
}

is_gzip() {
    [[ $(od -An -N2 -tx1 "$1" | tr -d ' ') == 1f8b ]]
}
