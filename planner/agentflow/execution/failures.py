"""Say why a run failed, what was tried, and what the user can do."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from agentflow.execution import deploy
from agentflow.execution.progress import Failure
from agentflow.model.errors import AgentflowError, Refused
from agentflow.runtime.causes import without_frames
from agentflow.runtime.errors import some
from agentflow.runtime.events import EVENTS
from agentflow.runtime.folders import config_file

SHOWN_FAILURES = 5
LOG_LINES = 12
# These end with exit code 3: nothing is broken, and the next move is the user's.
_USERS_CALL = ("data", "misfit", "not_approved", "cluster", "memory", "time")
_ADVICE = {
    "memory": "Use a machine or a partition with more memory; on a cluster, see max_mem_mb and partition in {user}.",
    "time": "Use a partition with a longer limit: see max_runtime and partition in {user}.",
    "cluster": "Set slurm.account and slurm.partition in {user}; `agentflow doctor` suggests values.",
    "stalled": "If the step is meant to wait so long, raise limits.idle_minutes in {project}.",
    "software": "Try --software apptainer, or another of conda and host.",
    "disk": "Free some space in the project's folder and in TMPDIR.",
    "script": "Its script and test are in plan.yaml; after an edit, run `agentflow compile` on that file.",
}


def _described(alike: list[Failure]) -> str:
    names = sorted(" ".join(item.members) for item in alike if item.members)
    failure = replace(alike[0], members=[some(names, 10)] if names else [])
    if failure.cause.kind in ("data", "misfit", "not_approved"):
        return f"Step {failure.job} stopped: {failure.cause.text}"
    lines = [line for line in without_frames(failure.printed) if "Traceback" not in line]
    tail = "".join(f"\n    {line[:300]}" for line in lines[-LOG_LINES:])
    logs = " and ".join(str(log) for log in failure.logs if log.exists())
    return (
        f"Step {failure.job} failed. {failure.cause.text}"
        + f"\n  See {logs}{':' * bool(tail)}{tail}" * bool(logs)
    )


def jobs_error(
    project: Path, failures: Sequence[Failure], tried: Sequence[str] = (), advice: Sequence[str] = ()
) -> AgentflowError:
    alike: dict[tuple[str, str], list[Failure]] = {}
    for failure in failures:
        # An error of unknown cause quotes its log, which differs from job to job.
        text = failure.cause.text.partition(": ")[0] if failure.cause.kind == "error" else failure.cause.text
        alike.setdefault((failure.step, text), []).append(failure)
    groups = list(alike.values())
    lines = [*map(_described, groups[:SHOWN_FAILURES])]
    lines += [f"{sum(map(len, groups[SHOWN_FAILURES:]))} more jobs failed."] * (len(groups) > SHOWN_FAILURES)
    by_rule = (f"{failure.step}: {line}" for failure in failures for line in failure.tried)
    settings = project / "config/config.yaml"
    general = (
        _ADVICE.get(item.cause.kind, "").format(user=config_file(), project=settings) for item in failures
    )
    command = f"agentflow run {shlex.quote(str(project))}"
    again = f"Finished work is kept, and settings are in {settings}. To go on: {command}"
    for heading, items in (("Tried:", [*by_rule, *tried]), ("What you can do:", [*general, *advice, again])):
        lines += [heading, *(f"  - {item}" for item in dict.fromkeys(items) if item)] if items else []
    return (Refused if all(item.cause.kind in _USERS_CALL for item in failures) else AgentflowError)(
        "\n".join(lines)
    )


def require_unchanged(project: Path) -> None:
    """A failure says nothing of settings, code or data that were changed after it."""
    failed = (project / EVENTS).stat().st_ctime
    for pattern in ("config/*", "workflow/**/*", ".agentflow/inputs/*"):
        for path in project.glob(pattern):
            if path.is_file() and path.suffix != ".pyc" and path.stat().st_ctime > failed:
                raise Refused(
                    f"{path.resolve()} has changed since the run failed. Run the project again first."
                )


def failed_outside_jobs(log: Path) -> bool:
    text = log.read_bytes()
    return b"Job stats:" not in text and bool(re.search(rb"(?<!Lock)(Error|Exception)\b", text))


def workflow_error(project: Path, log: Path) -> AgentflowError:
    """For a run that failed outside its jobs, from Snakemake's own output."""
    console = log.read_text(encoding="utf-8", errors="replace")
    if broken := re.search(
        r"Failed to install conda environment from pin file \((.*?)\)\..*\n((?:.*\n){1,12})", console
    ):
        return AgentflowError(
            f"The lock {broken[1]} cannot be installed, and a new solve could change the results.\n"
            f"{broken[2].strip()}\n"
            f"To accept newer packages, run: agentflow lock {shlex.quote(str(project))} --update"
        )
    if deploy.UNREACHABLE.search(console):
        return deploy.channel_error(project, console)
    if data_fault := re.search(r"^\s*DataError(?: in file .*\n|: )(.*)", console, re.MULTILINE):
        return Refused(data_fault[1].strip())
    if schema_fault := re.search(r"ValidationError: (.*)(?s:.*?)On (instance.*):", console):
        place = ".".join(re.findall(r"\['?([^]']*)'?\]", schema_fault[2]))
        return Refused(
            f"A setting in {project / 'config'} is wrong, at {place or 'the top'}: {schema_fault[1]}"
        )
    if "LockException" in console:
        return Refused(f"Another Snakemake is running in {project}. Wait until it ends, or stop it.")
    if broken := re.search(r"^\S+ was installed, but does not run.*", console, re.MULTILINE):
        return AgentflowError(
            f"{broken[0]}\nSolve the environment anew with `agentflow lock --update`, or use --software apptainer."
        )
    tail = "\n".join(console.strip().splitlines()[-15:])
    return AgentflowError(f"Snakemake failed. The end of {log}:\n{tail}")
