# Call germline SNPs and indels jointly in all samples with bcftools.
rule call:
    input:
        bams=project.files("results/mark_duplicates/{sample}.bam"),
        bams_csi=project.files("results/mark_duplicates/{sample}.bam.csi"),
        reference="results/prepare_reference/genome.fa",
        reference_fai="results/prepare_reference/genome.fa.fai",
        job_sh="workflow/scripts/job.sh",
        vcfs_sh="workflow/scripts/vcfs.sh",
        calling_sh="workflow/scripts/calling.sh",
    output:
        raw_vcf="results/call/raw.vcf.gz",
        raw_vcf_csi="results/call/raw.vcf.gz.csi",
        findings="results/call/record.tsv",
    log:
        "logs/call.log",
    group:
        "call"
    conda:
        "../envs/htslib.yaml"
    container:
        software.image("htslib")
    threads: cluster.threads(8, mb_each=20)
    resources:
        **cluster.placement(),
        mem_mb=cluster.memory(1000, per_gb=10, per_thread=500),
        runtime=cluster.minutes(15, per_gb=15, of="bams"),
    params:
        bams_names=project.names("sample"),
        ploidy=project.setting("call", "ploidy"),
        region=project.setting("call", "region"),
        min_mapping_quality=project.setting("call", "min_mapping_quality"),
        max_depth=project.setting("call", "max_depth"),
    shell:
        r"""
        source {input.job_sh:q} {log:q} {output.findings:q}
        source {input.vcfs_sh:q}
        source {input.calling_sh:q}
        record_versions bcftools samtools
        printf '%s\n' {input.bams:q} >"$scratch/bams"
        printf '%s\n' {params.bams_names:q} >"$scratch/samples"
        require_same_genome {input.reference_fai:q}
        region={params.region:q}
        split_genome {input.reference_fai:q} {threads} "$region"
        # Without -L, bcftools calls no indel where the depth is over 250.
        options=(-f {input.reference:q} -q {params.min_mapping_quality:q} -d {params.max_depth:q} -L 1000000)
        targets=''
        if [[ $targets ]]; then
            clean_targets "$targets" {input.reference_fai:q}
            options+=(-T "$scratch/targets.bed")
        fi
        call_parts {threads} {params.ploidy:q} "${{options[@]}}"
        count_called
        bcftools concat --no-version -Oz --threads {threads} -o {output.raw_vcf:q} -f "$scratch/called"
        index_vcf {output.raw_vcf:q} "$scratch/samples"
        require_filled {output.raw_vcf:q}
        require_records {output.raw_vcf:q} "$called"
        """


# Split multi-allelic calls, left-align indels, and remove low-quality calls.
rule filter:
    input:
        variants="results/call/raw.vcf.gz",
        variants_csi="results/call/raw.vcf.gz.csi",
        reference="results/prepare_reference/genome.fa",
        reference_fai="results/prepare_reference/genome.fa.fai",
        job_sh="workflow/scripts/job.sh",
        vcfs_sh="workflow/scripts/vcfs.sh",
    output:
        vcf="results/filter/filtered.vcf.gz",
        vcf_csi="results/filter/filtered.vcf.gz.csi",
        findings="results/filter/record.tsv",
    log:
        "logs/filter.log",
    group:
        "call"
    conda:
        "../envs/htslib.yaml"
    container:
        software.image("htslib")
    resources:
        **cluster.placement(),
        mem_mb=cluster.memory(1000),
        runtime=cluster.minutes(10, per_gb=20, of="variants"),
    params:
        min_qual=project.setting("filter", "min_qual"),
        min_site_depth=project.setting("filter", "min_site_depth"),
        keep=project.setting("filter", "keep"),
    shell:
        r"""
        source {input.job_sh:q} {log:q} {output.findings:q}
        source {input.vcfs_sh:q}
        record_versions bcftools
        test='QUAL>='{params.min_qual:q}
        if [[ {params.min_site_depth:q} != 0 ]]; then test+=' && INFO/DP>='{params.min_site_depth:q}; fi
        if [[ {params.keep:q} == snps ]]; then test+=' && TYPE="snp"'; fi
        if [[ {params.keep:q} == indels ]]; then test+=' && TYPE="indel"'; fi
        bcftools norm --no-version -m -any -f {input.reference:q} -Ou {input.variants:q} \
            | bcftools view --no-version -i "$test" -Oz -o {output.vcf:q}
        bcftools query -l {input.variants:q} >"$scratch/samples"
        index_vcf {output.vcf:q} "$scratch/samples"
        require_filled {output.vcf:q}
        # Splitting can only add records to those that pass as they are.
        passing=$(count_records {input.variants:q} -i "$test")
        require_records {output.vcf:q} "$passing"
        """


# Write a VCF as a table with one row for each variant and sample.
rule genotypes:
    input:
        variants="results/filter/filtered.vcf.gz",
        variants_csi="results/filter/filtered.vcf.gz.csi",
        job_sh="workflow/scripts/job.sh",
        vcfs_sh="workflow/scripts/vcfs.sh",
    output:
        genotypes="results/genotypes/genotypes.tsv",
        findings="results/genotypes/record.tsv",
    log:
        "logs/genotypes.log",
    group:
        "call"
    conda:
        "../envs/htslib.yaml"
    container:
        software.image("htslib")
    resources:
        **cluster.placement(),
        mem_mb=cluster.memory(1000),
        runtime=cluster.minutes(10, per_gb=60),
    shell:
        r"""
        source {input.job_sh:q} {log:q} {output.findings:q}
        source {input.vcfs_sh:q}
        record_versions bcftools
        samples=$(bcftools query -l {input.variants:q} | wc -l)
        ((samples > 0)) || misfit "The VCF has sites only, and no samples with genotypes."
        printf 'chrom\tpos\tref\talt\ttype\tqual\tsample\tgenotype\talt_copies\tdepth\n' >{output.genotypes:q}
        bcftools norm -m -any -Ou {input.variants:q} \
            | bcftools query -u -f '[%CHROM\t%POS\t%REF\t%ALT\t%TYPE\t%QUAL\t%SAMPLE\t%GT\t%DP\n]' \
            | awk -F'\t' -v OFS='\t' '{{ calls = $8; copies = gsub("1", "", calls)
                if (!copies && $8 ~ "[.]") copies = "NA"
                if (gsub("\"", "\"\"", $7)) $7 = "\"" $7 "\""
                if ($6 == ".") $6 = "NA"
                if ($9 == ".") $9 = "NA"
                $9 = copies OFS $9; print }}' >>{output.genotypes:q}
        require_filled {output.genotypes:q}
        require_all_genotypes {output.genotypes:q} {input.variants:q} $((samples))
        """


# Count variants in all samples and in each, with the Ts/Tv ratio.
rule variant_stats:
    input:
        genotypes="results/genotypes/genotypes.tsv",
        code=code_of("variant_stats.py"),
    output:
        variant_counts="results/variant_stats/variants_per_sample.tsv",
        findings="results/variant_stats/findings.json",
    log:
        "logs/variant_stats.log",
    group:
        "call"
    conda:
        "../envs/tables.yaml"
    container:
        software.image("tables")
    resources:
        **cluster.placement(),
        mem_mb=cluster.memory(1000, per_gb=1000),
        runtime=cluster.minutes(10, per_gb=2),
    script:
        "../scripts/variant_stats.py"
