"""Programs that fail quietly or write nonsense, and VCF files that are cut short."""

import gzip
import os
import re

import pysam
import pytest

import agentflow
from agentflow.catalog import load_catalog
from helpers import DNA_PROGRAMS, RNA_PROGRAMS, ROOT, call, compile_plan, content, need, rows_of
from sequencing import assert_verdicts, step
from simulate import write

MOTHER = {"reads": {"files": ["data/reads/mother*"]}, "genome": "data/genome.fa"}
BGZIP_END_BYTES = 28


def failed_project(folder, inputs, *steps):
    project = compile_plan(folder, {"inputs": inputs, "steps": list(steps)}).project
    with pytest.raises(agentflow.AgentflowError) as failure:
        agentflow.run(project)
    assert not isinstance(failure.value, agentflow.Refused) and not (project / "results/summary.md").exists()
    return project


def finished_steps(project):
    return {path.parent.name for path in project.glob("results/*/*record.tsv")}


def signature_for(project, tool, job):
    log = content(project / f"logs/{job}.log")
    (signature,) = (item for item in load_catalog().tools[tool].signatures if re.search(item.match, log))
    return signature


@pytest.mark.fault("nonsense-output", "hidden-pipe-failure")
@pytest.mark.twin("nonsense-output", "hidden-pipe-failure")
def test_nonsense_on_the_way_from_reads_to_genotypes(example, sabotage):
    need(*DNA_PROGRAMS, "minimap2")
    folder = example("variants").parent
    sabotage(
        "fastp",
        {
            "*/early_end/*": 'real "$@" --reads_to_process 1000',
            "*/lost_reads/*": "real \"$@\" | awk 'NR <= 8000'",
        },
    )
    sabotage("minimap2", {"*-a*": "real \"$@\" | awk 'NR <= 1000'"})
    sabotage(
        "samtools",
        {
            "sort*/cut_bam/*": f'real "$@" && cut_short results/cut_bam/mother.sorted.bam {BGZIP_END_BYTES}',
            "index*/no_index/*": "exit 0",
            "faidx*/one_contig/*": 'real "$@" && line=$(head -n 1 "$2.fai") && echo "$line" >"$2.fai"',
            "markdup*/lost_lane/*": 'real view -u -s 0.5 - | real "$@"',
        },
    )
    sabotage(
        "bcftools",
        {
            "mpileup*-q\\ 21*": 'real "$@"; exit 1',
            "concat*/no_calls/*": 'real "$@" && real view -h -Oz -o x.gz results/no_calls/raw.vcf.gz'
            " && mv x.gz results/no_calls/raw.vcf.gz",
            "concat*/one_part/*": 'real "${@:1:$#-1}"',
            "view*/cut_vcf/*": f'real "$@" && cut_short results/cut_vcf/filtered.vcf.gz {BGZIP_END_BYTES}',
            "view*/no_samples/*": 'real "$@" -G',
            "view*/few_calls/*": 'real "$@" -t chr1',
            "norm*/spare/*": 'real "$@" -t chr1',
        },
    )
    aligned = {"reads": "reads", "reference": "genome"}
    called = {"bams": "merged.bam", "reference": "genome"}
    filtered = {"variants": "call.raw_vcf", "reference": "genome"}
    regions = {"each": {"a": {"region": "chr1"}, "b": {"region": "chr2"}}}
    project = failed_project(
        folder,
        MOTHER,
        *(step(name, "bwa_mem", **aligned) for name in ("align", "early_end", "lost_reads", "cut_bam")),
        step("no_index", "prepare_alignments", alignments="align.bam"),
        step("few_aligned", "minimap2", **aligned),
        step("greedy", "bwa_mem", {"sort_mb": 10**12}, **aligned),
        *(step(name, "mark_duplicates", bams="align.bam") for name in ("merged", "lost_lane")),
        *(step(name, "bcftools_call", **called) for name in ("call", "no_calls")),
        step("mid_pipe", "bcftools_call", {"min_mapping_quality": 21}, **called),
        step("parts", "bcftools_call", **called) | regions,
        step("one_part", "concat_variants", vcfs="parts.raw_vcf"),
        *(
            step(name, "filter_variants", **filtered)
            for name in ("filter", "spare", "cut_vcf", "no_samples", "few_calls")
        ),
        step("genotypes", "genotype_table", variants="filter.vcf"),
        step("few_rows", "genotype_table", variants="spare.vcf"),
        step("one_contig", "prepare_reference", sequences="genome"),
    )
    nonsense = {
        "early_end/mother": "mother has 4800 reads, but fastp reports",
        "lost_reads/mother": "4800 reads .* its BAM file has 2000",
        "few_aligned/mother": "4800 reads .* its BAM file has 9",
        "cut_bam/mother": ".* is cut short",
        "lost_lane/mother": "4800 alignments went in",
        "no_index/mother": ".*csi is missing or empty",
        "one_contig": ".* lacks some of its sequences",
        "no_calls": ".* has 0 records, but should have at least 6",
        "one_part": ".* does not have the positions",
        "cut_vcf": ".* is cut short",
        "no_samples": ".* does not have the samples mother",
        "few_calls": ".* has 4 records, but should have at least 6",
        "few_rows": ".* has 4 whole rows, for 6 variants",
    }
    assert_verdicts(project, {job: f"BAD OUTPUT: {text}" for job, text in nonsense.items()})
    glue = {"check_reads", "prepare_reference", "bwa_index"}
    assert finished_steps(project) == glue | {
        "align",
        "merged",
        "call",
        "parts",
        "filter",
        "spare",
        "genotypes",
    }
    assert len(rows_of(project / "results/genotypes/genotypes.tsv")) == 6
    assert (project / "logs/mid_pipe.log").exists()
    assert signature_for(project, "bwa_mem", "greedy/mother").set == {"sort_mb": 100}


@pytest.mark.fault("nonsense-output")
def test_only_whole_indexes_are_shared(example, sabotage, tmp_path):
    need("bwa", "hisat2", "samtools")
    folder = example("variants").parent
    parts = {"bwa_index": ["bwt", "sa", "pac"], "hisat2_index": ["2.ht2", "5.ht2"]}
    broken = {f"no_{part.replace('.', '_')}": (tool, part) for tool in parts for part in parts[tool]}
    cases = {
        f"*/{name}/*": f'real "$@" && cut_short results/{name}/index/genome.{part} 200'
        for name, (_, part) in broken.items()
    }
    sabotage("bwa", cases)
    sabotage("hisat2-build", cases)
    genome = {"genome": "data/genome.fa"}
    steps = [step(name, tool, reference="genome") for name, (tool, _) in broken.items()]
    project = failed_project(folder, genome, *steps)
    assert_verdicts(project, dict.fromkeys(broken, "BAD OUTPUT: The index .* is not complete"))
    assert not list(tmp_path.glob("home/**/genome.*"))

    plan = {"inputs": genome, "steps": [step("whole", "bwa_index", reference="genome")]}
    agentflow.run(compile_plan(folder, plan, output=folder / "first").project)
    (shared,) = tmp_path.glob("home/**/genome.sa")
    size = shared.stat().st_size
    os.truncate(shared, 100)
    again = agentflow.run(compile_plan(folder, plan, output=folder / "second").project).project
    assert (again / "results/whole/index/genome.sa").stat().st_size == shared.stat().st_size == size


@pytest.mark.fault("nonsense-output", "hidden-pipe-failure")
@pytest.mark.twin("nonsense-output")
def test_counts_must_add_up(example, sabotage):
    need(*RNA_PROGRAMS)
    folder = example("rnaseq").parent
    change = 'real "$@" && counts=${@: -2:1} && mv "$counts" "$counts.old"'
    change += """ && awk -v OFS='\\t' '%s' "$counts.old" >"$counts\""""
    sabotage(
        "featureCounts",
        {
            "*/s1.sorted*": "exit 0",
            "*/s2.sorted*": change % "NR < 30",
            "*/s3.sorted*": change % "NR > 2 { $7 = 0 } 1",
            "*/s4.sorted*": 'samtools view -b -s 0.5 -o half.bam "${@: -1}" && real "${@:1:$#-1}" half.bam',
            "*/s5.sorted*": 'real "$@"; exit 1',
        },
    )
    inputs = {"reads": "data/reads", "genome": "data/genome.fa", "gtf": "data/genes.gtf"}
    project = failed_project(
        folder, inputs, step("x", "rnaseq_counts", reads="reads", reference="genome", annotation="gtf")
    )
    assert_verdicts(
        project,
        {
            "count/s1": "BAD OUTPUT: .* is missing or empty",
            "count/s2": "BAD OUTPUT: .* for 27 of 40 genes",
            "count/s3": "BAD OUTPUT: The counts add up to 0",
            "count/s4": "BAD OUTPUT: .* accounts for only",
        },
    )
    assert [path.name for path in project.glob("results/count/*.counts.txt")] == ["s6.counts.txt"]


@pytest.mark.fault("truncated-file")
@pytest.mark.twin("truncated-file")
def test_a_vcf_that_is_cut_short(tmp_path):
    need("bcftools", "samtools")
    header = '##fileformat=VCFv4.2\n##contig=<ID=1>\n##FORMAT=<ID=GT,Number=1,Type=String,Description="x">\n'
    header += "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\ta\tb\n"
    text = header + "".join(f"1\t{n}\t.\tA\tC,G\t50\t.\t.\tGT\t0/1\t1/2\n" for n in range(1, 501))
    write(tmp_path / "whole.vcf", text)
    write(tmp_path / "genome.fa", ">1\n" + "T" * 600 + "\n")
    pysam.tabix_compress(str(tmp_path / "whole.vcf"), str(tmp_path / "whole.vcf.gz"))
    call("bcftools", "view", "-Ob", "-o", "whole.bcf", "whole.vcf", cwd=tmp_path)
    whole = {
        "plain": (text.encode(), 3),
        "gzip": (gzip.compress(text.encode()), 5),
        "bgzip": ((tmp_path / "whole.vcf.gz").read_bytes(), 100),
        "block": ((tmp_path / "whole.vcf.gz").read_bytes(), BGZIP_END_BYTES),
        "bcf": ((tmp_path / "whole.bcf").read_bytes(), BGZIP_END_BYTES),
    }
    names = [name for kind in whole for name in (f"cut_{kind}", kind)]
    for name in names:
        (tmp_path / f"{name}.vcf").write_bytes(whole[name.removeprefix("cut_")][0])
    plan = {
        "inputs": {f"{name}_file": f"{name}.vcf" for name in names} | {"genome": "genome.fa"},
        "steps": [
            *(step(name, "genotype_table", variants=f"{name}_file") for name in names),
            step("other_build", "filter_variants", variants="plain_file", reference="genome"),
        ],
    }
    planned = compile_plan(tmp_path, plan)
    # Cut after planning, which would notice some of these by itself.
    for kind, (data, lost) in whole.items():
        (tmp_path / f"cut_{kind}.vcf").write_bytes(data[:-lost])
    with pytest.raises(agentflow.AgentflowError):
        agentflow.run(planned.project)
    checks = {rule.id: rule.inputs["variants"].step for rule in planned.workflow.rules if rule.id in names}
    assert_verdicts(
        planned.project, {checks[f"cut_{kind}"]: f"STOP: cut_{kind}.vcf is cut short" for kind in whole}
    )
    assert all(len(rows_of(planned.project / f"results/{kind}/genotypes.tsv")) == 2000 for kind in whole)
    assert signature_for(planned.project, "filter_variants", "other_build").kind == "data"


@pytest.mark.fault("hidden-pipe-failure")
def test_no_template_hides_a_failure():
    hiding = re.compile(r"set \+[a-z]*[eo]|shell\.prefix|(\|\||;) *(true|:|exit 0) *($|[;)}])", re.MULTILINE)
    patterns = ("shell/*.sh", "tools/*/*/tool.yaml", "**/*.j2")
    templates = [path for pattern in patterns for path in (ROOT / "rule_templates").glob(pattern)]
    # Asked for its version, a healthy program may well exit with an error.
    texts = {path: re.sub(r"(?s)record_versions\(\) \{.*?\n\}", "", path.read_text()) for path in templates}
    assert len(texts) > 40 and [path for path, text in texts.items() if hiding.search(text)] == []


def test_signatures_change_only_technical_values():
    for tool in load_catalog().tools.values():
        for signature in tool.signatures:
            assert re.compile(signature.match) and bool(signature.set) == (signature.kind == "settings")
            assert all(tool.params[name].affects == "technique" for name in signature.set)
