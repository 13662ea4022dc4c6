# Fractions, which bash lacks.

# share_of PART WHOLE
share_of() {
    awk -v part="$1" -v whole="$2" 'BEGIN { printf "%.4f", whole ? part / whole : 0 }'
}

is_below() {
    awk -v value="$1" -v limit="$2" 'BEGIN { exit !(value + 0 < limit + 0) }'
}
