# Trim RNA-seq reads with fastp and align them across splice sites with HISAT2, in one
# stream.
rule align:
    input:
        reads=project.sample_files("fq1 fq2"),
        reference="results/hisat2_index/index",
        splice_sites="results/gene_models/splice_sites.tsv",
        job_sh="workflow/scripts/job.sh",
        reads_sh="workflow/scripts/reads.sh",
    output:
        bam="results/align/{unit}.sorted.bam",
        bam_csi="results/align/{unit}.sorted.bam.csi",
        trimming="results/align/{unit}.fastp.json",
        flagstat="results/align/{unit}.flagstat.txt",
        findings="results/align/{unit}.record.tsv",
    log:
        "logs/align/{unit}.log",
    group:
        "align"
    conda:
        "../envs/hisat2.yaml"
    container:
        software.image("hisat2")
    threads: cluster.threads(8, mb_each=20)
    resources:
        **cluster.placement(),
        mem_mb=cluster.memory(1500, per_gb=1200, per_thread=300, of="reference"),
        runtime=cluster.minutes(15, per_gb=20, of="reads"),
    params:
        min_length=project.setting("align", "min_length"),
        end_quality=project.setting("align", "end_quality"),
        min_mapped=project.setting("align", "min_mapped"),
        unit=project.names("unit"),
        sample=project.names("sample"),
    shell:
        r"""
        source {input.job_sh:q} {log:q} {output.findings:q}
        source {input.reads_sh:q}
        record_versions hisat2 fastp samtools
        check_reads {input.reads:q}
        lines=8
        if [[ $layout == single ]]; then lines=4; fi
        # HISAT2 takes both mates on one line. Splice sites found on the way are not
        # reused, as the result would then depend on the timing of the threads.
        trim_reads {output.trimming:q} {params.min_length:q} {params.end_quality:q} \
            | awk -v lines=$lines 'NR % 4 == 1 {{ printf "%s\t", substr($1, 2) }}
                NR % 4 == 2 {{ printf "%s\t", $0 }}
                NR % 4 == 0 {{ printf "%s%s", $0, (NR % lines ? "\t" : "\n") }}' \
            | hisat2 --threads {threads} --reorder --no-temp-splicesite -x {input.reference:q}/genome \
                --known-splicesite-infile {input.splice_sites:q} --tab6 - \
            | samtools addreplacerg -u -r ID:{params.unit:q} -r SM:{params.sample:q} - \
            | samtools sort -m 400M -@ 1 -T "$scratch/sort" --write-index -o {output.bam:q} -
        samtools flagstat -@ {threads} {output.bam:q} >{output.flagstat:q}
        require_mapped {output.flagstat:q} {params.min_mapped:q} {params.unit:q}
        require_filled {output.bam:q} {output.trimming:q} {output.flagstat:q}
        """


# Tabulate read quality, trimming, mapping rates and duplicates.
rule alignment_report:
    input:
        trimming=project.files("results/align/{unit}.fastp.json"),
        flagstat=project.files("results/align/{unit}.flagstat.txt"),
        code=code_of("alignment_report.py"),
    output:
        mapping_table="results/alignment_report/mapping.tsv",
        findings="results/alignment_report/findings.json",
    log:
        "logs/alignment_report.log",
    localrule: True
    conda:
        "../envs/tables.yaml"
    container:
        software.image("tables")
    params:
        trimming_names=project.names("unit"),
        flagstat_names=project.names("unit"),
    script:
        "../scripts/alignment_report.py"
