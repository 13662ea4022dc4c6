"""Diagnoses each failed job at once, and starts it again if more memory, more time or another try can help.

Snakemake's own retries cannot tell causes apart: they would repeat hours of work on damaged data, and ask
for more of everything.
"""

import json
import logging
import os
import re
import threading
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from .atomic import put
from .causes import Cause, diagnose, marked_cause, slurm_verdicts, tail
from .cluster import Cluster
from .events import EVENTS, FOLLOWED, add_event
from .repairs import Repair, add_repair

MOST_TRIES = {"memory": 4, "time": 4, "passing": 2, "stalled": 1, "error": 1}
GROWS = {"memory": ("mem_mb", "MB"), "time": ("runtime", "minutes")}
# An error of unknown cause gets its second try only if that costs little.
CHEAP_SECONDS = 300
_ENDING = re.compile(r"exit status \d+|Signals\.\w+")
_LOGGER = logging.getLogger("snakemake.logging")


class Retries(logging.Handler):
    def __init__(self, workflow: Any, cluster: Cluster) -> None:
        super().__init__()
        self._cluster = cluster
        self._has_conda = any(
            method.name == "CONDA" for method in workflow.deployment_settings.deployment_method
        )
        outline = json.loads(Path("workflow/resources/outline.json").read_bytes())
        self._signatures = {step["id"]: step["signatures"] for step in outline["steps"]}
        self._started: dict[int, float] = {}
        # What Snakemake said of each job's failure, and the cluster's logs of it.
        self._said: dict[Any, tuple[list[str], list[Path]]] = {}
        self._last_error: dict[int | None, list[str]] = {}
        self._tries: Counter[tuple[int, str]] = Counter()
        self._unproven: dict[int, Repair] = {}
        if not os.environ.get(FOLLOWED):
            put(Path(EVENTS), "")
        _LOGGER.addHandler(self)
        scheduler = workflow.scheduler
        _before(scheduler, "_handle_error", self._on_error)
        for executor in {getattr(scheduler, name, None) for name in ("_executor", "_local_executor")}:
            _before(executor, "report_job_error", self._on_report)

    def emit(self, record: Any) -> None:
        event = getattr(getattr(record, "event", None), "value", None)
        if event == "job_info":
            self._started[record.jobid] = time.monotonic()
        elif event == "job_finished" and record.job_id in self._unproven:
            add_repair(Path(), self._unproven.pop(record.job_id))
        elif event == "error":
            # A local job's exit status is only here. Before it stands the command, which is no evidence.
            self._last_error[record.thread] = record.getMessage().strip().splitlines()[-2:]

    def _on_report(self, info: Any, msg: str | None = None, aux_logs: Sequence[str] = (), **_: Any) -> None:
        ending = " ".join(self._last_error.pop(threading.get_ident(), []))
        said = [" ".join((msg or "").partition("sbatch call")[0].split()), *_ENDING.findall(ending)]
        self._said[info.job] = said, list(map(Path, aux_logs))

    def _on_error(self, job: Any, *_: Any, **__: Any) -> None:
        if self._judge(job):
            job.attempt -= 1  # Snakemake then finds that the job has an attempt left.

    def _judge(self, job: Any) -> bool:
        """Tells of the failure, and returns whether the job is to run again."""
        members = sorted(job.jobs, key=lambda member: member.jobid) if job.is_group() else [job]
        # The one failure that no executor reports.
        said, cluster_logs = self._said.pop(job, (["MissingOutputException"], []))
        culprit = _culprit(members, cluster_logs)
        cause = diagnose(
            [line for log in culprit.log for line in tail(Path(log))],
            [*said, *(line for log in cluster_logs for line in slurm_verdicts(log))],
            self._signatures.get(culprit.rule.name, []),
        )
        key = members[0].jobid, cause.kind
        repair = None
        if self._tries[key] < MOST_TRIES.get(cause.kind, 0):
            repair = (
                self._grow(job, members, culprit, cause)
                if cause.kind in GROWS
                else self._again(culprit, cause)
            )
        self._tries[key] += bool(repair)
        if cause.kind in GROWS and not repair:
            name, unit = GROWS[cause.kind]
            limit = f" It had {job.resources.get(name)} {unit}, and can get no more." * bool(
                job.resources.get(name)
            )
            cause = Cause(cause.kind, cause.text + limit)
        add_event(
            "failure",
            jobids=[member.jobid for member in members],
            step=culprit.rule.name,
            members=list(culprit.wildcards_dict.values()),
            cause=asdict(cause),
            logs=[*culprit.log, *cluster_logs],
            repair=repair and asdict(repair),
            env=culprit.conda_env.address if cause.kind == "software" and self._has_conda else None,
        )
        _LOGGER.warning(f"{culprit.rule.name}: {cause.text} {repair.change if repair else ''}".strip())
        return bool(repair)

    def _again(self, culprit: Any, cause: Cause) -> Repair | None:
        if cause.kind == "error" and time.monotonic() - self._started.get(culprit.jobid, 0) > CHEAP_SECONDS:
            return None
        # The record is committed, so it quotes no log.
        text = "The cause is not known." if cause.kind == "error" else cause.text
        self._unproven[culprit.jobid] = Repair(culprit.rule.name, text, "It was run again, unchanged.")
        return self._unproven[culprit.jobid]

    def _grow(self, job: Any, members: list[Any], culprit: Any, cause: Cause) -> Repair | None:
        name, unit = GROWS[cause.kind]
        if not isinstance(had := job.resources.get(name), int):
            return None
        steps = {member.rule.name for member in members}
        scales = {step: dict(self._cluster.scales.get(step, {})) for step in steps}
        job.attempt = (
            job.attempt
        )  # Has the resources worked out again: another job's failure may have raised them.
        if job.resources.get(name) <= had:
            growth = min(2, self._cluster.limit(name) / had)
            more = {name: growth} | ({"threads": 2} if name == "runtime" and not job.is_group() else {})
            for step in steps:
                grown = {key: scales[step].get(key, 1) * factor for key, factor in more.items()}
                self._cluster.scales[step] = scales[step] | grown
            job.attempt = job.attempt
        if (wanted := job.resources.get(name)) < 1.01 * had:  # At the limit, or fixed by a profile.
            self._cluster.scales |= scales
            return None
        repair = Repair(
            culprit.rule.name,
            cause.text,
            f"It was run again with {wanted} {unit} in place of {had}.",
            diff=[f"-{name}: {had}", f"+{name}: {wanted}"],
            scale={step: self._cluster.scales[step] for step in sorted(steps)},
        )
        add_repair(Path(), repair)
        return repair


def _before(owner: Any, method: str, call: Callable[..., None]) -> None:
    """Snakemake has no hook for a failed job. Should it lose this method, jobs merely fail undiagnosed."""
    if original := getattr(owner, method, None):

        def both(*args: Any, **options: Any) -> Any:
            try:
                call(*args, **options)
            except Exception as error:  # A full disk, say, must not take the other jobs down.
                _LOGGER.warning(f"The failure could not be diagnosed: {error!r}")
            return original(*args, **options)

        setattr(owner, method, both)


def _culprit(members: list[Any], cluster_logs: list[Path]) -> Any:
    """Snakemake reports every member of a group as failed, also those that were done or never started."""
    named = {
        name for log in cluster_logs for name in re.findall(r"Error in rule (\w+)", "\n".join(tail(log)))
    }

    def suspicion(member: Any) -> tuple[bool, bool, float]:
        logs = [path for path in map(Path, member.log) if path.exists()]
        is_marked = any(marked_cause(tail(log)) for log in logs)
        return is_marked, member.rule.name in named, max((log.stat().st_mtime for log in logs), default=0)

    return max(members, key=suspicion)
