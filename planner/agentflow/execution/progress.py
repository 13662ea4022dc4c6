"""The state of a run, built up from Snakemake's events."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from agentflow.runtime.errors import STOP_MARK

LOG_LINES = 12
LOG_BYTES = 20_000


@dataclass(frozen=True)
class Failure:
    job: str
    logs: list[Path]

    def tail(self) -> list[str]:
        lines: list[str] = []
        for log in (log for log in self.logs if log.is_file()):
            with log.open("rb") as file:
                file.seek(max(0, log.stat().st_size - LOG_BYTES))
                lines += file.read().decode(errors="replace").splitlines()
        return [line for line in lines if line.strip()]

    @property
    def stop_reason(self) -> str | None:
        """Set when the job found the data at fault."""
        return next((line.removeprefix(STOP_MARK) for line in self.tail() if line.startswith(STOP_MARK)), None)

    def __str__(self) -> str:
        if reason := self.stop_reason:
            return f"Step {self.job} stopped: {reason}"
        tail = "".join(f"\n    {line[:300]}" for line in self.tail()[-LOG_LINES:])
        return f"Step {self.job} failed. The end of {' and '.join(map(str, self.logs))}:{tail or ' (empty)'}"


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
    errors: list[str] = field(default_factory=list)

    def take(self, event: dict[str, Any]) -> None:
        kind = event["event"]
        if kind == "run_info":
            # The target rule does no work, so it is not counted.
            self.total, self.phase = event["stats"]["total"] - event["stats"].get("all", 0), ""
        elif kind == "job_info" and event["rule_name"] != "all":
            members = " ".join(map(str, (event.get("wildcards") or {}).values()))
            self.running[event["jobid"]] = event["rule_name"] + (f" ({members})" if members else "")
        elif kind == "job_finished" and event["job_id"] in self.running:
            self.finished.append(self.running.pop(event["job_id"]))
            self.failures.pop(event["job_id"], None)
            self.done += 1
        elif kind == "job_error":
            job = self.running.pop(event["jobid"], None) or self.failures.get(event["jobid"], Failure(event["rule_name"], [])).job
            self.failures[event["jobid"]] = Failure(job, [self.project / log for log in event["log"]])
        elif kind == "error":
            self.errors.append(event["message"].strip())
