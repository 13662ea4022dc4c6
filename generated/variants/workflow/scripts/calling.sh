# Variant calling in parts of the genome, side by side. $scratch/bams and $scratch/samples list the inputs.
# Needs vcfs.sh.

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

# clean_targets BED FAI: writes $scratch/targets.bed, in the reference's names. Like gene_models, it takes
# chr1 for 1 and chrM for MT, if that is one to one and all regions fit.
clean_targets() {
    local name verdict detail
    name=$(original "$1")
    gzip -cdf <"$1" | tr -d '\r\357\273\277' >"$scratch/given.bed" ||
        stop "$name is cut short or damaged. Copy or download it again."
    awk -v OFS='\t' -v out="$scratch/targets.bed" '
        function plain(name) { name = tolower(name); sub(/^chr/, "", name); return name == "m" ? "mt" : name }
        NR == FNR { size[$1] = $2; spelled[plain($1)] = $1; spellings[plain($1)]++; next }
        NF < 3 || $1 ~ /^(#|track$|browser$)/ { next }
        !($1 in size) && spellings[plain($1)] != 1 { unknown = $1; exit }
        { own = ($1 in size) ? $1 : spelled[plain($1)]
          if (own in source && source[own] != $1 "") { unknown = source[own] " beside " $1; exit }
          source[own] = $1; regions++
          if (own != $1 "" && renamed == "") renamed = $1 " as " own
          if ($3 > size[own]) outside = $1 ":" $3
          print own, $2, $3 >out }
        END { if (unknown != "") print "unknown", unknown
              else if (!regions) print "empty"
              else if (outside != "") print (renamed != "" ? "other_build" : "outside"), outside
              else print (renamed != "" ? "renamed" : "same"), renamed }' "$2" "$scratch/given.bed" >"$scratch/verdict"
    read -r verdict detail <"$scratch/verdict"
    case $verdict in
    unknown) stop "$name names sequences that do not match the reference's one to one ($detail)." \
        "Use targets for the same genome build." ;;
    empty) stop "$name has no regions." ;;
    other_build) stop "$name names its sequences differently from the reference, and reaches past the end of" \
        "one ($detail). Use targets for the same genome build." ;;
    outside) warn "$name reaches past the end of a sequence ($detail), so it may be for another genome build." ;;
    renamed) note "The sequence names in $name were read as the reference's ($detail, and any others likewise)." \
        "All regions fit, which does not prove that the builds are the same." ;;
    esac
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

# Checks each part, and sets $called to the number of their records.
count_called() {
    local part records
    called=0
    while read -r part; do
        require_whole_vcf "$part" "$scratch/samples"
        records=$(count_records "$part")
        called=$((called + records))
    done <"$scratch/called"
}
