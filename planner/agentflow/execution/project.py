"""Run a project to its summary, or say why it did not get there."""

import json
import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from agentflow.model.errors import AgentflowError, Refused
from agentflow.model.workflow import Software
from agentflow.execution import host
from agentflow.execution.conda import ensure_conda
from agentflow.execution.progress import Progress
from agentflow.execution.snakemake import CONSOLE_LOG, Watcher, run_snakemake
from agentflow.runtime.software import find_conda

SUMMARY = "results/summary.md"
SHOWN_FAILURES = 5
_UNREACHABLE = re.compile(r"UnavailableInvalidChannel|CondaHTTPError|CondaSSLError|ProxyError|HTTP (000|4\d\d|5\d\d) ")


@dataclass(frozen=True)
class RunResult:
    project: Path
    summary: Path
    jobs: int


@dataclass(frozen=True)
class Needs:
    """What a project's steps take from the machine under --software host."""

    programs: dict[str, str]
    modules: list[str]

    @classmethod
    def of(cls, project: Path) -> "Needs":
        outline = json.loads((project / "workflow/resources/outline.json").read_text(encoding="utf-8"))
        return cls(outline["programs"], outline["modules"])


def run_project(project: Path, software: Software, cores: int | None, profile: str | None, watch: Watcher) -> RunResult:
    progress = Progress(project)
    if software == "conda":
        if not find_conda():
            progress.phase = "Fetching conda, as this machine has none"
            watch(progress)
            ensure_conda()
        progress.phase = "Starting Snakemake, and building any environment that is new"
    elif not profile:  # A cluster's nodes may have what this machine lacks.
        _require_host_software(Needs.of(project))
    options = [*(["--cores", str(cores)] if cores else []), *(["--profile", profile] if profile else [])]
    watch(progress)
    if run_snakemake(progress, options, watch) or not (project / SUMMARY).is_file():
        raise _failure(progress)
    return RunResult(project, project / SUMMARY, progress.done)


def _require_host_software(needs: Needs) -> None:
    programs, modules = host.missing_programs(needs.programs), host.missing_modules(needs.modules)
    if programs or modules:
        advice = "".join(f"\n  {line}" for line in host.install_advice(programs, modules))
        missing = ", ".join([*programs, *modules])
        raise AgentflowError(f"This machine lacks {missing}. Use --software conda, or install them:{advice}")


def _failure(progress: Progress) -> AgentflowError:
    project = progress.project
    again = f"agentflow run {shlex.quote(str(project))}"
    if failures := list(progress.failures.values()):
        lines = [*map(str, failures[:SHOWN_FAILURES])]
        if not all(failure.tail() for failure in failures):
            lines.append(f"Snakemake's own output is in {project / CONSOLE_LOG}.")
        lines += [f"{len(failures) - SHOWN_FAILURES} more jobs failed."] * (len(failures) > SHOWN_FAILURES)
        lines.append(f"Finished work is kept, and settings are in {project / 'config/config.yaml'}. To go on: {again}")
        is_data = all(failure.stop_reason for failure in failures)
        return (Refused if is_data else AgentflowError)("\n".join(lines))
    console = (project / CONSOLE_LOG).read_text(encoding="utf-8", errors="replace")
    if _UNREACHABLE.search(console):
        return channel_error(project, console)
    if data_fault := re.search(r"^\s*DataError(?: in file .*\n|: )(.*)", console, re.MULTILINE):
        return Refused(data_fault[1].strip())
    if schema_fault := re.search(r"ValidationError: (.*)(?s:.*?)On (instance.*):", console):
        place = ".".join(re.findall(r"\['?([^]']*)'?\]", schema_fault[2]))
        return Refused(f"A setting in {project / 'config'} is wrong, at {place or 'the top'}: {schema_fault[1]}")
    if "LockException" in console:
        return AgentflowError(f"{project} is locked by another run. If none is running, run `snakemake --unlock` there.")
    tail = "\n".join(console.strip().splitlines()[-15:])
    return AgentflowError(f"Snakemake failed. The end of {project / CONSOLE_LOG}:\n{tail}")


def channel_error(project: Path, output: str) -> AgentflowError:
    channel = next((name for name in ("bioconda", "conda-forge") if re.search(rf"(channel |/){name}\b", output)), None)
    needs = Needs.of(project)
    lines = [*host.install_advice(needs.programs, host.missing_modules(needs.modules))]
    lines.append(f"agentflow run {shlex.quote(str(project))} --software host")
    return AgentflowError(
        f"The conda channel{f' {channel}' if channel else ''} cannot be reached, so the environments were not built.\n"
        "Check the network or your conda mirror, or take the programs from this machine:" + "".join(f"\n  {line}" for line in lines)
    )
