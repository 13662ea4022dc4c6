# Trim DNA reads with fastp and align them with BWA-MEM, in one stream.
rule align:
    input:
        reads="results/check_reads/{unit}.reads",
        reference="results/bwa_index/index",
        job_sh="workflow/scripts/job.sh",
        bams_sh="workflow/scripts/bams.sh",
        shares_sh="workflow/scripts/shares.sh",
        aligning_sh="workflow/scripts/aligning.sh",
    output:
        bam=temp("results/align/{unit}.sorted.bam"),
        trimming="results/align/{unit}.fastp.json",
        flagstat="results/align/{unit}.flagstat.txt",
        findings="results/align/{unit}.record.tsv",
    log:
        "logs/align/{unit}.log",
    group:
        "align"
    conda:
        "../envs/bwa.yaml"
    container:
        software.image("bwa")
    threads: cluster.threads(8, mb_each=20)
    resources:
        **cluster.placement(),
        mem_mb=cluster.memory(1500, per_gb=1200, per_thread=300, of="reference"),
        runtime=cluster.minutes(15, per_gb=40, of="reads"),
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
        record_versions bwa fastp samtools
        open_reads {input.reads:q}
        group=$(read_group {params.unit:q} {params.sample:q})
        # No read is dropped for its quality: a caller weighs each base by it.
        # -K fixes the batch size, so that the result does not depend on the threads.
        trim_reads {output.trimming:q} {params.min_length:q} {params.end_quality:q} --disable_quality_filtering \
            | bwa mem -p -K 10000000 -t {threads} -R "$group" {input.reference:q}/genome - \
            | samtools fixmate -m -u - - \
            | sort_alignments {output.bam:q} {params.sort_mb:q} -l 1
        write_flagstat {output.bam:q} {output.flagstat:q} {threads}
        require_filled {output.bam:q} {output.trimming:q} {output.flagstat:q}
        require_all_reads {output.trimming:q} {output.flagstat:q} {params.unit:q}
        require_mapped {output.flagstat:q} {params.min_mapped:q} {params.unit:q}
        require_true_mates {output.bam:q} {output.flagstat:q} {params.min_paired:q} {params.unit:q} {threads}
        """


# Merge the lanes of each sample and mark PCR duplicates.
rule mark_duplicates:
    input:
        bams=project.files("results/align/{unit}.sorted.bam"),
        job_sh="workflow/scripts/job.sh",
        bams_sh="workflow/scripts/bams.sh",
    output:
        bam="results/mark_duplicates/{sample}.bam",
        bam_csi="results/mark_duplicates/{sample}.bam.csi",
        flagstat="results/mark_duplicates/{sample}.flagstat.txt",
        findings="results/mark_duplicates/{sample}.record.tsv",
    log:
        "logs/mark_duplicates/{sample}.log",
    group:
        "align"
    conda:
        "../envs/htslib.yaml"
    container:
        software.image("htslib")
    threads: cluster.threads(4, mb_each=20)
    resources:
        **cluster.placement(),
        mem_mb=cluster.memory(500, per_thread=800),
        runtime=cluster.minutes(10, per_gb=6),
    params:
        mark=project.setting("mark_duplicates", "mark"),
    shell:
        r"""
        source {input.job_sh:q} {log:q} {output.findings:q}
        source {input.bams_sh:q}
        record_versions samtools
        if [[ {params.mark:q} == true ]]; then
            samtools merge -u -p -o - {input.bams:q} \
                | samtools markdup -@ {threads} -T "$scratch/markdup" --write-index - {output.bam:q}
        else
            samtools merge -p -@ {threads} --write-index -o {output.bam:q} {input.bams:q}
        fi
        write_flagstat {output.bam:q} {output.flagstat:q} {threads}
        require_filled {output.bam:q} {output.flagstat:q}
        require_filled {output.bam_csi:q}
        require_all_records "$(flagstat_count {output.flagstat:q} 'in total')" {threads} {input.bams:q}
        """


# Tabulate read quality, trimming, mapping rates and duplicates.
rule alignment_report:
    input:
        trimming=project.files("results/align/{unit}.fastp.json"),
        flagstat=project.files("results/mark_duplicates/{sample}.flagstat.txt"),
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
        flagstat_names=project.names("sample"),
    script:
        "../scripts/alignment_report.py"
