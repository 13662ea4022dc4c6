# Read FASTQ files to their end, and check that mates are in step.
rule check_reads:
    input:
        reads=project.sample_files("fq1 fq2"),
        job_sh="workflow/scripts/job.sh",
        files_sh="workflow/scripts/files.sh",
        reads_sh="workflow/scripts/reads.sh",
    output:
        checked=directory("results/check_reads/{unit}.reads"),
        findings="results/check_reads/{unit}.record.tsv",
    log:
        "logs/check_reads/{unit}.log",
    priority: 50
    localrule: True
    conda:
        "../envs/htslib.yaml"
    container:
        software.image("htslib")
    threads: cluster.threads(2, mb_each=20)
    shell:
        r"""
        source {input.job_sh:q} {log:q} {output.findings:q}
        source {input.files_sh:q}
        source {input.reads_sh:q}
        record_versions
        check_reads {output.checked:q} {input.reads:q}
        require_filled {output.checked:q}
        """
