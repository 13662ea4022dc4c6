"""The state of a run, built up from Snakemake's events."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from agentflow.runtime.errors import DataError, Misfit

LOG_LINES = 12
LOG_BYTES = 20_000
_SLURM_VERDICT = re.compile(r"slurmstepd|srun: error|Exception|Error:")


@dataclass(frozen=True)
class Failure:
    job: str
    logs: list[Path]
    # What SLURM said of the job, such as TIMEOUT.
    state: str = ""

    def tail(self) -> list[str]:
        lines: list[str] = []
        for log in (log for log in self.logs if log.is_file()):
            with log.open("rb") as file:
                file.seek(max(0, log.stat().st_size - LOG_BYTES))
                text = file.read().decode(errors="replace").splitlines()
            # Of SLURM's log, only its own verdicts add anything; the rest is Snakemake's banners.
            lines += [line for line in text if "slurm_logs" not in log.parts or _SLURM_VERDICT.search(line)]
        return [line for line in lines if line.strip()]

    @property
    def stop_reason(self) -> str | None:
        """Set when the job found the data at fault."""
        marks = (DataError.mark, Misfit.mark)
        return next((line.partition(": ")[2] for line in self.tail() if line.startswith(marks)), None)

    def __str__(self) -> str:
        if reason := self.stop_reason:
            return f"Step {self.job} stopped: {reason}"
        tail = "".join(f"\n    {line[:300]}" for line in self.tail()[-LOG_LINES:])
        state, logs = f" ({self.state})" if self.state else "", " and ".join(map(str, self.logs))
        return f"Step {self.job} failed{state}. The end of {logs}:{tail or ' (empty)'}"


@dataclass
class Progress:
    project: Path
    # What is happening outside the jobs, such as building environments.
    phase: str = "Starting Snakemake"
    done: int = 0
    total: int = 0
    running: dict[int, str] = field(default_factory=dict)
    finished: list[str] = field(default_factory=list)
    failures: dict[int, Failure] = field(default_factory=dict)
    # What the running jobs are writing.
    outputs: dict[int, list[str]] = field(default_factory=dict)

    def take(self, event: dict[str, Any]) -> None:
        kind = event["event"]
        if kind == "run_info":
            # The target rule does no work, so it is not counted.
            self.total, self.phase = event["stats"]["total"] - event["stats"].get("all", 0), ""
        elif kind == "job_info" and event["rule_name"] != "all":
            self.outputs[event["jobid"]] = event["output"]
            members = " ".join(map(str, (event.get("wildcards") or {}).values()))
            self.running[event["jobid"]] = event["rule_name"] + (f" ({members})" if members else "")
        elif kind == "job_finished" and event["job_id"] in self.running:
            self.finished.append(self.running.pop(event["job_id"]))
            self.failures.pop(event["job_id"], None)
            self.done = len(self.finished)
        elif kind == "job_error" and event["jobid"] in self.running:
            state = re.search(r"SLURM status is: '(\w+)", event.get("rule_msg") or "")
            self.failures[event["jobid"]] = self._failure(event, state[1] if state else "")
        elif kind == "group_error":
            self._blame_in_group(event)

    def _failure(self, event: dict[str, Any], state: str = "") -> Failure:
        job = self.running.pop(event["jobid"], event["rule_name"])
        return Failure(job, [self.project / log for log in event["log"]], state)

    def _blame_in_group(self, event: dict[str, Any]) -> None:
        """Snakemake reports every member as failed, also those that were done or never started."""
        members = {info["jobid"]: self._failure(info) for info in event["job_error_info"]}
        for job_id in members:
            self.failures.pop(job_id, None)
        stopped = {job_id: failure for job_id, failure in members.items() if failure.stop_reason}
        started = [log for failure in members.values() for log in failure.logs if log.exists()]
        logs = sorted(started, key=lambda log: log.stat().st_mtime)[-1:] + [
            self.project / log for log in event["aux_logs"] or []
        ]
        self.failures |= stopped or {
            min(members): Failure(" + ".join(failure.job for failure in members.values()), logs)
        }
