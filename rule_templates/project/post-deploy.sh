#!/bin/sh
# Snakemake runs this in each new environment. It keeps copies of the files that it installed
# from beside the environment, which is how this script knows what happened.
set -eu
lock=$CONDA_PREFIX.pin.txt
[ -f "$lock" ] || exit 0

# When a lock fails to install, Snakemake solves afresh with only a warning.
if [ -f "$CONDA_PREFIX.yaml" ]; then
    rm "$CONDA_PREFIX.yaml"
    echo "The lock could not be installed, and a new solve may give other results." >&2
    exit 1
fi

# conda ignores a lock's pip packages.
packages=$(sed -n 's/^# pip [^ ]* @ //p' "$lock")
if [ -n "$packages" ]; then
    # shellcheck disable=SC2086
    "$CONDA_PREFIX/bin/python" -I -m pip install --quiet --no-deps --no-input $packages
fi

# An environment can solve, and its programs still lack a library. Any other exit status will do.
try_out() {
    status=0
    said=$("$CONDA_PREFIX/bin/$1" --version 2>&1 </dev/null) || status=$?
    if [ $status = 126 ] || [ $status = 127 ]; then
        echo "$1 was installed, but does not run: $said" >&2
        exit 1
    fi
}
