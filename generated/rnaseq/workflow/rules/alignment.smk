# Trim RNA-seq reads with fastp and align them across splice sites with HISAT2, in one
# stream.
rule align:
    input:
        reads="results/check_reads/{unit}.reads",
        reference="results/hisat2_index/index",
        splice_sites="results/gene_models/splice_sites.tsv",
        job_sh="workflow/scripts/job.sh",
        bams_sh="workflow/scripts/bams.sh",
        shares_sh="workflow/scripts/shares.sh",
        aligning_sh="workflow/scripts/aligning.sh",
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
        min_paired=project.setting("align", "min_paired"),
        sort_mb=project.setting("align", "sort_mb"),
        unit=project.names("unit"),
        sample=project.names("sample"),
    shell:
        r"""
        source {input.job_sh:q} {log:q} {output.findings:q}
        source {input.bams_sh:q}
        source {input.shares_sh:q}
        source {input.aligning_sh:q}
        record_versions hisat2 fastp samtools
        open_reads {input.reads:q}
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
            | sort_alignments {output.bam:q} {params.sort_mb:q} --write-index
        write_flagstat {output.bam:q} {output.flagstat:q} {threads}
        require_filled {output.bam:q} {output.trimming:q} {output.flagstat:q}
        require_filled {output.bam_csi:q}
        require_all_reads {output.trimming:q} {output.flagstat:q} {params.unit:q}
        require_mapped {output.flagstat:q} {params.min_mapped:q} {params.unit:q}
        require_true_mates {output.bam:q} {output.flagstat:q} {params.min_paired:q} {params.unit:q} {threads}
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
