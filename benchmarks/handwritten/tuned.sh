#!/usr/bin/env bash
# The same variant calling as a streaming shell script, with no checks: tuned.sh DATA CORES
set -euo pipefail
export data=$1
cp "$data/genome.fa" .
samtools faidx genome.fa
bwa index genome.fa
align() {
    fastp -Q -w 2 --dont_eval_duplication -i "$data/reads/$1_R1.fastq.gz" -I "$data/reads/$1_R2.fastq.gz" \
        --stdout -j "$1.json" -h /dev/null |
        bwa mem -p -K 10000000 -R "@RG\tID:$1\tSM:$1" genome.fa - |
        samtools fixmate -m -u - - | samtools sort -u - | samtools markdup --write-index - "$1.bam"
}
call() {
    bcftools mpileup -q 20 -d 1000 -a AD,DP -f genome.fa -r "$1" -Ou ./*.bam | bcftools call -mv -Ob -o "$1.bcf"
}
export -f align call
basename -s _R1.fastq.gz "$data"/reads/*_R1.fastq.gz | xargs -P "$2" -n 1 bash -c 'align "$0"'
cut -f 1 genome.fa.fai | xargs -P "$2" -n 1 bash -c 'call "$0"'
bcftools concat -Ou ./*.bcf | bcftools norm -m -any -f genome.fa -Ou | bcftools view -i 'QUAL>=20' -Oz -o filtered.vcf.gz
