"""The state of a run, built up from its events."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from agentflow.runtime.causes import Cause, tail
from agentflow.runtime.repairs import Repair


@dataclass(frozen=True)
class Failure:
    step: str
    # The sample, group or item that the job was for.
    members: list[str]
    cause: Cause
    logs: list[Path]
    # What the workflow did about it by itself.
    tried: list[str] = field(default_factory=list)
    # The conda environment, if the fault lies there.
    env: str | None = None

    @property
    def job(self) -> str:
        return _job_name(self.step, self.members)

    @property
    def printed(self) -> list[str]:
        return tail(self.logs[0]) if self.logs else []


def _job_name(step: str, members: list[str]) -> str:
    return step + (f" ({' '.join(map(str, members))})" if members else "")


@dataclass
class Progress:
    project: Path
    # What is happening outside the jobs, such as building environments.
    phase: str = ""
    total: int = 0
    running: dict[int, str] = field(default_factory=dict)
    finished: list[str] = field(default_factory=list)
    failures: dict[int, Failure] = field(default_factory=dict)
    repairs: list[Repair] = field(default_factory=list)
    # What the running jobs are writing.
    outputs: dict[int, list[str]] = field(default_factory=dict)
    _tried: dict[int, list[str]] = field(default_factory=dict)

    @property
    def done(self) -> int:
        return len(self.finished)

    def start_over(self) -> None:
        """Job ids mean nothing to the next Snakemake."""
        self.running, self.failures, self._tried = {}, {}, {}

    def take(self, event: dict[str, Any]) -> None:
        kind = event["event"]
        if kind == "run_info":
            # The target rule does no work, so it is not counted.
            self.total, self.phase = self.done + event["stats"]["total"] - event["stats"].get("all", 0), ""
        elif kind == "job_info" and event["rule_name"] != "all":
            self.outputs[event["jobid"]] = event["output"]
            members = list((event.get("wildcards") or {}).values())
            self.running[event["jobid"]] = _job_name(event["rule_name"], members)
        elif kind == "job_finished":
            self.failures.pop(event["job_id"], None)  # By the user's own --retries.
            if event["job_id"] in self.running:
                self.finished.append(self.running.pop(event["job_id"]))
        elif kind == "failure":
            self._take_failure(event)

    def _take_failure(self, event: dict[str, Any]) -> None:
        for job_id in event["jobids"]:
            self.running.pop(job_id, None)
        tried = self._tried.setdefault(event["jobids"][0], [])
        if event["repair"]:
            self.repairs.append(Repair(**event["repair"]))
            tried.append(self.repairs[-1].change)
        else:
            logs = [self.project / log for log in event["logs"]]
            self.failures[event["jobids"][0]] = Failure(
                event["step"], event["members"], Cause(**event["cause"]), logs, tried, event["env"]
            )
