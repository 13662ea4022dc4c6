# Links and sizes, done alike on Linux and macOS.

# link_within FILE LINK: both relative to the project, which can then be moved.
link_within() {
    ln -s "$(dirname "$2" | sed 's|[^/][^/]*|..|g')/$1" "$2"
}

# bytes_in FILE: 0 if it is missing.
bytes_in() {
    if [[ -f $1 ]]; then echo $(($(wc -c <"$1"))); else echo 0; fi
}
