# Sourced first by every command, with the rule's log and its record for the summary as arguments.
exec >"$1" 2>&1
record=$2
: >"$record"
export LC_ALL=C

scratch=$(mktemp -d "${TMPDIR:-/tmp}/agentflow.XXXXXX")
trap 'finish $? "${PIPESTATUS[@]}"' EXIT

# When a program in a pipe is killed, the next one complains of its input and would take the blame.
finish() {
    local status=$1 part
    rm -rf "$scratch"
    for part in "${@:2}"; do
        if ((status && part > 128 && part < 160 && part != 128 + $(kill -l PIPE))); then exit "$part"; fi
    done
    exit "$status"
}

# The data, not the software, is at fault: say why in plain words.
stop() {
    echo "STOP: $*" >&2
    exit 3
}

# The step does not fit the data, but another plan might.
misfit() {
    echo "MISFIT: $*" >&2
    exit 3
}

# A program ended well, but what it wrote cannot be right.
bad_output() {
    echo "BAD OUTPUT: $*" >&2
    exit 4
}

require_filled() {
    local path
    for path in "$@"; do
        [[ $(find -L "$path" -type f -size +0c 2>/dev/null) ]] || bad_output "$path is missing or empty."
    done
}

# For the summary: a choice made from the data, and a reason to doubt the result.
note() {
    printf 'note\t%s\n' "${*//$'\n'/ }" >>"$record"
}

warn() {
    printf 'warning\t%s\n' "${*//$'\n'/ }" >>"$record"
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
        [[ " $said" =~ [[:space:]]v?([0-9]+\.[0-9][[:alnum:].+-]*) ]] || :
        printf 'version\t%s %s\n' "$program" "${BASH_REMATCH[1]:-unknown}" >>"$record"
    done
}

is_gzip() {
    [[ $(od -An -N2 -tx1 "$1" | tr -d ' ') == 1f8b ]]
}
