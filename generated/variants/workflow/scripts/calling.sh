# Variant calling in parts of the genome, side by side. $scratch/bams and $scratch/samples list the inputs.

# require_same_genome FAI
require_same_genome() {
    local bam
    while read -r bam; do
        samtools idxstats "$bam" | awk -F'\t' 'NR == FNR { size[$1] = $2; next }
            ($1 in size) ? size[$1] != $2 : $3 > 0 { wrong = 1 } END { exit wrong }' "$1" - ||
            stop "$(basename "$bam") was aligned to another genome: its sequence names or lengths are not the reference's."
    done <"$scratch/bams"
}

# split_genome FAI THREADS [REGION]: whole sequences to each part, so that no call sits on a cut.
split_genome() {
    awk -F'\t' -v parts=$(($2 * 3)) -v region="$3" -v out="$scratch/part" '
        { name[NR] = $1; size[NR] = $2; total += $2 }
        END {
            split(region, wanted, ":"); split(wanted[2], span, "-")
            for (i = 1; i <= NR; i++) {
                file = sprintf("%s%04d.txt", out, int(parts * done / total)); done += size[i]
                if (region != "" && name[i] != wanted[1]) continue
                print name[i] "\t" (wanted[2] ? span[1] "\t" span[2] : "1\t" size[i]) >>file
                close(file); found = 1
            }
            exit !found
        }' "$1" || stop "The region $3 is on no sequence of the reference."
}

# clean_targets BED FAI
clean_targets() {
    gzip -cdf <"$1" | tr -d '\r\357\273\277' | awk -v OFS='\t' 'NR == FNR { known[$1]; next }
        NF < 3 || $1 ~ /^(#|track$|browser$)/ { next } !($1 in known) { exit 1 } { print $1, $2, $3 }' \
        "$2" - >"$scratch/targets.bed" ||
        stop "$(original "$1") names sequences that the reference lacks. Use targets for the same genome build."
}

call_part() {
    local ploidy=$1 part=${*: -1} haploid=()
    if ((ploidy == 1)); then haploid=(--ploidy 1); fi
    # Read groups are ignored: a sample is what the sheet says it is.
    bcftools mpileup --no-version --ignore-RG -a AD,DP -b "$scratch/bams" -R "$part" -Ou "${@:2:$#-2}" |
        bcftools call --no-version -mv ${haploid[@]+"${haploid[@]}"} -Ob -o "$part.unnamed"
    # Each line holds the old and the new name, so spaces within a name are escaped.
    sed 's/ /\\ /g' "$scratch/samples" | paste -d ' ' "$scratch/bams" - >"$part.names"
    bcftools reheader -s "$part.names" -o "$part.bcf" "$part.unnamed"
}

# call_parts THREADS PLOIDY MPILEUP_OPTION...
call_parts() {
    local threads=$1
    shift
    export scratch
    export -f call_part
    printf '%s\0' "$scratch"/part*.txt | xargs -0 -n 1 -P "$threads" bash -euo pipefail -c 'call_part "$@"' - "$@"
    printf '%s.bcf\n' "$scratch"/part*.txt >"$scratch/called"
}
