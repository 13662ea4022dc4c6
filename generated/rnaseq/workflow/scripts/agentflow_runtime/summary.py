"""Assemble results/summary.md from the steps' findings."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from . import markdown
from .errors import DataError
from .findings import Finding, Findings
from .job import Job
from .provenance import write_provenance
from .repairs import REPAIRS, read_repairs

LINKED_FILES = 6
# Of a step that runs for each sample, only so many jobs' findings are printed.
SHOWN_JOBS = 12


def write_summary(job: Job) -> None:
    outline = json.loads(job.path("outline").read_text(encoding="utf-8"))
    reports = {
        step["id"]: [(_job_label(path), Findings.load(path)) for path in job.paths(f"{step['id']}__findings")]
        for step in outline["steps"]
    }
    versions = write_provenance(
        job, outline, {step: [report for _, report in jobs] for step, jobs in reports.items()}
    )
    blocks = [*_blocks(job, outline, reports), *_software(outline, versions)]
    job.output("summary").write_text("\n\n".join(blocks) + "\n", encoding="utf-8")
    job.output("summary").with_suffix(".outdated.md").unlink(missing_ok=True)


def _job_label(path: Path) -> str:
    return " ".join(path.parts[2:]).removesuffix("findings.json").removesuffix("record.tsv").rstrip(".")


def _blocks(
    job: Job, outline: dict[str, Any], reports: dict[str, list[tuple[str, Findings]]]
) -> Iterator[str]:
    findings: dict[str, list[tuple[str, Finding]]] = {}
    marks = {step["id"]: _custom_mark(step) for step in outline["steps"]}
    for step, jobs in reports.items():
        for label, report in jobs:
            for item in report.items:
                marked = replace(item, title=item.title + marks[step])
                findings.setdefault(f"{step}.{item.name}", []).append((label, marked))
    everything = [
        (f"{label}: " if label else "", report) for jobs in reports.values() for label, report in jobs
    ]
    asked = list(dict.fromkeys(ref for answer in outline["answers"] for ref in answer["by"]))
    open_requests = [answer for answer in outline["answers"] if not answer["by"]]

    yield "# Results"
    if outline["question"]:
        yield f"> {markdown.escape(outline['question'])}"
    if open_requests:
        yield "## Not covered"
        yield markdown.bullets(
            f"“{item['request']}”: {item['why_not'] or 'no step answers it.'}" for item in open_requests
        )
    if warnings := [prefix + warning for prefix, report in everything for warning in report.warnings]:
        yield "## Warnings"
        yield markdown.bullets(warnings)
    if scripts := {code["step"]: code for step in outline["steps"] for code in step["custom_code"]}:
        yield "## Custom code"
        yield "\n".join(map(_custom_line, scripts.values()))
    yield "## Answer"
    for ref in asked or list(findings):
        if ref in findings:
            yield from _finding(findings.pop(ref))
        elif not job.paths(ref.replace(".", "__")):
            raise DataError(f"The question is to be answered by {ref}, but that step did not report it.")
    if files := _links(job, outline, asked):
        yield from ("### Files asked for", files)
    if findings:
        yield "## Other findings and checks"
        for items in findings.values():
            yield from _finding(items)
    notes = [note for _, report in everything for note in report.notes]
    repairs = read_repairs(Path())
    if assumptions := [*_changed_settings(job, outline), *outline["assumptions"], *notes]:
        yield "## Assumptions"
        if any(repair.kind == "redesign" for repair in repairs):
            yield "The plan was changed after these were stated. Where a repair below differs, the repair holds."
        yield markdown.bullets(assumptions)
    if repairs:
        yield "## Repairs"
        yield markdown.bullets(map(str, repairs))
        yield f"[{REPAIRS}](../{REPAIRS}) has each change as a diff."
    yield "## Steps and settings"
    yield markdown.table(["Step", "What it does", "Settings that ran"], _step_rows(job, outline))
    yield "## Files"
    yield _links(job, outline, list(outline["files"]))


def _custom_mark(step: dict[str, Any]) -> str:
    """Also for the steps that only build on a custom step's output."""
    if not step["custom_code"]:
        return ""
    return (
        f" (from {'model-written' if any(code['author'] for code in step['custom_code']) else 'custom'} code)"
    )


def _custom_line(code: dict[str, str]) -> str:
    origin = f"model-written code (by {markdown.escape(code['author'])})" if code["author"] else "custom code"
    return (
        f"- Step {markdown.escape(code['step'])} is {origin}. It passed one small test with a known answer, "
        f"which is no proof: read [the script](../{code['script']}) before you publish its results."
    )


def _software(outline: dict[str, Any], versions: dict[str, dict[str, list[str]]]) -> Iterator[str]:
    main = {*outline["programs"], *outline["modules"]}
    ran = {
        f"{name} {version}"
        for step in versions.values()
        for name in step.keys() & main
        for version in step[name]
    }
    yield "## Software"
    yield markdown.escape(f"Versions that ran: {', '.join(sorted(ran))}.")
    yield "[provenance.json](provenance.json) has all versions, the inputs' checksums and the plan. Please cite:"
    yield markdown.bullets(citation for step in outline["steps"] for citation in step["citations"])


def _finding(items: list[tuple[str, Finding]]) -> Iterator[str]:
    for label, item in items[:SHOWN_JOBS]:
        yield f"### {markdown.escape(f'{item.title} ({label})' if label else item.title)}"
        if item.text:
            yield markdown.escape(item.text)
        if item.rows:
            yield markdown.table(item.header, item.rows)
        if item.figure:
            yield f"![{markdown.escape(item.title)}]({item.figure.removeprefix('results/')})"
    if len(items) > SHOWN_JOBS:
        yield f"{len(items) - SHOWN_JOBS} more like these are in the step's findings.json files."


def _links(job: Job, outline: dict[str, Any], refs: list[str]) -> str:
    lines = []
    for ref in refs:
        if ref in outline["files"]:
            paths = [path.relative_to("results") for path in job.paths(ref.replace(".", "__"))]
            if len(paths) > LINKED_FILES:
                links = f"{len(paths)} files in [{paths[0].parts[0]}/]({paths[0].parts[0]}/)"
            else:
                links = ", ".join(f"[{markdown.escape(str(path))}]({path})" for path in paths)
            step = next(step for step in outline["steps"] if step["id"] == ref.partition(".")[0])
            lines.append(f"- {markdown.escape(outline['files'][ref])}{_custom_mark(step)}: {links}")
    return "\n".join(lines)


def value_text(value: object) -> str:
    if isinstance(value, dict):
        return "(" + ", ".join(f"{key}: {value_text(item)}" for key, item in value.items()) + ")"
    if isinstance(value, list):
        return ", ".join(map(value_text, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def settings_text(values: dict[str, Any]) -> str:
    listed = (
        f"{name} = {value_text(value)}" for name, value in values.items() if value not in (None, "", [], {})
    )
    return " ".join("; ".join(listed).split())


def _step_rows(job: Job, outline: dict[str, Any]) -> Iterator[list[str]]:
    for step in outline["steps"]:
        yield [step["id"], step["summary"], settings_text(job.params.get(step["id"]) or {})]


def _changed_settings(job: Job, outline: dict[str, Any]) -> Iterator[str]:
    for step in outline["steps"]:
        for name, value in (job.params.get(step["id"]) or {}).items():
            if value_text(value) != value_text(planned := step["settings"].get(name)):
                yield (
                    f"{step['id']}.{name} ran as {value_text(value)}, not as the planned {value_text(planned)}. "
                    "Where the question or an assumption says otherwise, the value that ran holds."
                )
