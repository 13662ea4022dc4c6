"""Run a custom script in a sandbox, on the step's inputs or on its test's, and check what it wrote."""

import json
import shlex
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

from agentflow.runtime import custom_outputs
from agentflow.runtime.approvals import approval_of, script_hash
from agentflow.runtime.causes import tail
from agentflow.runtime.custom_inputs import Stage
from agentflow.runtime.errors import NotApproved, Refusal, ScriptFault
from agentflow.runtime.job import Job, run
from agentflow.runtime.sandbox import Limits, Room, find_sandbox, run_confined

TEST_CPU_MINUTES = 2
MOST_NOTES = 20


def r_value(value: Any) -> str:
    if isinstance(value, dict):
        return f"list({', '.join(f'{r_value(key)} = {r_value(item)}' for key, item in value.items())})"
    if isinstance(value, list):
        return f"c({', '.join(map(r_value, value))})"
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else json.dumps(value).upper()


def stage_inputs(job: Job, contract: dict[str, Any], test: dict[str, Any] | None, work: Path) -> Stage:
    stage = Stage(work / "in")
    stage.folder.mkdir()
    for port, kind in contract["inputs"].items():
        files, names = job.paths(f"custom_{port}"), job.extra(f"custom_{port}_names")
        if test:
            given = test["inputs"][port]
            texts, names = ([given], None) if isinstance(given, str) else (list(given.values()), list(given))
            files = [work / f"{port}.{number}" for number in range(len(texts))]
            for file, text in zip(files, texts, strict=True):
                file.write_text(text, encoding="utf-8")
        stage.add(port, kind, files, names)
    return stage


def prepare_start(job: Job, script: bytes, given: dict[str, Any], folder: Path) -> list[str]:
    """Write the script, and what it is given, where the sandbox can read them. Returns the command."""
    ending = job.path("script").suffix
    (folder / f"script{ending}").write_bytes(script)
    start = shutil.copyfile(job.path("start"), folder / f"start{ending}")
    if ending == ".py":
        (folder / "given.json").write_text(json.dumps(given))
        return ["python" if job.extra("image") else sys.executable, "-u", str(start), str(folder)]
    (folder / "given.R").write_text(r_value(given), encoding="utf-8")
    rscript = "Rscript" if job.extra("image") else shutil.which("Rscript")
    if not rscript:
        raise SystemExit("Rscript is not installed, or not on PATH.")
    return [rscript, "--vanilla", str(start), str(folder)]


def sandbox_for(job: Job, script: bytes, room: Room) -> list[str]:
    if sandbox := find_sandbox(room):
        return sandbox
    digest = script_hash(script)
    if not approval_of(digest).exists():
        raise NotApproved(
            f"No sandbox works here, so {job.path('script')} was not run. Install bubblewrap, or read the script "
            f"and let it run with all your rights: agentflow run {shlex.quote(str(Path.cwd()))} --approve {digest}"
        )
    job.findings.notes.append(f"{job.path('script')} ran with no sandbox, as approved by its hash {digest}.")
    return []


def said(folder: Path, name: str) -> list[str]:
    return tail(custom_outputs.own_file(folder / name))[:MOST_NOTES] if (folder / name).exists() else []


def execute(job: Job, stage: Stage, given: dict[str, Any], out: Path, is_test: bool) -> None:
    # Read once, so that what is approved is what runs.
    script = job.path("script").read_bytes()
    command = prepare_start(job, script, given, stage.folder)
    room = Room([stage.folder, *stage.linked], out, job.extra("image"))
    sandbox, stated = sandbox_for(job, script, room), job.config["limits"]
    minutes = min(stated["script_cpu_minutes"], TEST_CPU_MINUTES) if is_test else stated["script_cpu_minutes"]
    limits = Limits(minutes, stated["script_mem_mb"], stated["script_processes"], stated["idle_minutes"])
    printed = out.with_name("printed")
    try:
        status = run_confined(sandbox, command, room, limits, printed)
    finally:
        # Behind a bar, no line of the script's can pass for a verdict.
        lines = [line.replace(f"{stage.folder}/", "") for line in tail(printed)]
        print("".join(f"| {line}\n" for line in lines), end="")
    if reason := " ".join(said(out, ".refused")):
        raise (ScriptFault if is_test else Refusal)(f"The custom script refuses its input: {reason}")
    if status:
        last = next((line for line in reversed(lines) if "Error" in line), "".join(lines[-1:]))
        raise ScriptFault(f"The script ended with exit status {status}. {last[:300]}")


def report(
    job: Job, name: str, spec: dict[str, Any], made: Path, rows: list[custom_outputs.Row] | None
) -> None:
    if rows is None:
        shutil.copyfile(made, job.output(f"custom_{name}"))
        job.findings.add(name, spec["title"], figure=job.output(f"custom_{name}"))
    else:
        job.write(f"custom_{name}", list(spec["columns"]), (row.values() for row in rows))
        cells = (list(row.values()) for row in rows)
        job.findings.add(name, spec["title"], "There are no rows." * (not rows), list(spec["columns"]), cells)


def main(job: Job) -> None:
    contract = json.loads(job.path("contract").read_bytes())
    test = json.loads(job.path("test").read_bytes()) if job.paths("test") else None
    with tempfile.TemporaryDirectory(prefix="agentflow.", ignore_cleanup_errors=True) as folder:
        work = Path(folder).resolve()
        stage, out, outputs = stage_inputs(job, contract, test, work), work / "out", contract["outputs"]
        files = {
            name: out / f"{name}.{'tsv' if spec['columns'] else 'png'}" for name, spec in outputs.items()
        }
        given = {
            "inputs": stage.paths,
            "outputs": {name: str(path) for name, path in files.items()},
            "params": test["params"] if test else job.params,
            "text_columns": stage.text_columns,
        }
        execute(job, stage, given, out, is_test=bool(test))
        for name, spec in outputs.items():
            rows = None
            if spec["columns"]:
                rows = custom_outputs.read_output(files[name], spec, stage.rows)
            else:
                custom_outputs.check_figure(files[name])
            if not test:
                report(job, name, spec, files[name], rows)
            elif name in test["expect"]:
                custom_outputs.compare(name, rows or [], test["expect"][name])
        job.findings.versions = dict(line.partition(" ")[::2] for line in said(out, ".versions"))
        if test:
            job.output("custom_passed").write_text("The script gave the known answer.\n")
        else:
            job.findings.notes += said(out, ".notes")
            sizes = ", ".join(f"{count} of {port}" for port, count in stage.rows.items())
            first = job.findings.items[0]
            first.text = f"{first.text} Rows read: {sizes}.".strip() if sizes else first.text


if __name__ == "__main__":
    run(main)
