"""Why a job failed, from the ends of its logs and what Snakemake and SLURM said of it."""

import re
import signal
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from .errors import BadOutput, DataError, Misfit, NotApproved, Refusal, ScriptFault, Stalled

Kind = Literal[
    "data",
    "misfit",
    "bad_output",
    "stalled",
    "script",
    "not_approved",
    "settings",
    "time",
    "memory",
    "cancelled",
    "cluster",
    "disk",
    "software",
    "passing",
    "error",
]
LOG_BYTES = 20_000
_MARKS: dict[str, Kind] = {
    DataError.mark: "data",
    Refusal.mark: "data",
    Misfit.mark: "misfit",
    BadOutput.mark: "bad_output",
    Stalled.mark: "stalled",
    ScriptFault.mark: "script",
    NotApproved.mark: "not_approved",
}
_CERTAIN = (Refusal.mark, Stalled.mark, ScriptFault.mark, NotApproved.mark)
# The first that matches holds: a job that SLURM ends for its time also dies of a signal. {} is the matched line.
_GENERAL: list[tuple[Kind, str, str]] = [
    ("time", r"DUE TO TIME LIMIT|status is: 'TIMEOUT", "It ran out of time."),
    ("memory", r"OUT_OF_MEMORY|oom[_-]kill|exceeded memory limit", "It ran out of memory."),
    ("passing", r"NODE_FAIL|BOOT_FAIL|DUE TO (NODE FAILURE|PREEMPTION)", "It lost its node."),
    ("cancelled", r"status is: '(CANCELLED|DEADLINE)", "It was cancelled from outside."),
    ("passing", r"sbatch.*(timed out|Unable to contact|temporarily)", "SLURM did not answer."),
    ("cluster", r"sbatch failed|submission failed", "SLURM refused it: {}"),
    ("disk", r"No space left on device|Disk quota exceeded", "The disk or its quota is full."),
    (
        "memory",
        r"MemoryError|bad_alloc|(?i:out of memory|(cannot|can't|couldn't|failed to) allocate)"
        r"|exit status 137\b|Signals.SIGKILL",
        "It ran out of memory, or was killed.",
    ),
    (
        "software",
        r"error while loading shared libraries|symbol lookup error|GLIBC\w*_[\d.]+' not found|Illegal instruction"
        r"|is not installed, or not on PATH|^(ModuleNotFound|Import)Error",
        "Its software does not run: {}",
    ),
    (
        "software",
        r"exit status 132\b|Signals.SIGILL",
        "Its software was built for another kind of processor.",
    ),
    (
        "passing",
        r"Stale (NFS )?file handle|Input/output error|Resource temporarily unavailable|Text file busy"
        r"|Connection (reset|timed out)|Transport endpoint",
        "The file system or the network failed for a moment.",
    ),
    ("passing", r"MissingOutputException", "It ended well, but its output did not appear."),
]
_TELLING = re.compile(r"(?i)\berror\b|fatal|abort|assert|segmentation|fail(ed|s)? to|failed\W*$|\[E::")
_FRAMES = re.compile(r"(?m)^((?:\| )?Traceback.*)(\n(\| )?  .*)+")
# The rest of a SLURM log is Snakemake's banners, which quote the command and its messages.
_SLURM_VERDICT = re.compile(r"^(\[\S+\] )?(slurmstepd|srun: error|error: )|^MissingOutputException")


@dataclass(frozen=True)
class Cause:
    kind: Kind
    text: str
    # For the kind `settings`: the values that mend it.
    values: dict[str, Any] | None = None


def tail(log: Path) -> list[str]:
    if not log.is_file():
        return []
    with log.open("rb") as file:
        file.seek(max(0, log.stat().st_size - LOG_BYTES))
        return [line for line in file.read().decode(errors="replace").splitlines() if line.strip()]


def without_frames(lines: Sequence[str]) -> list[str]:
    """A traceback quotes code, whose words are no evidence. Its first and last lines stay."""
    return _FRAMES.sub(r"\1", "\n".join(lines)).splitlines()


def slurm_verdicts(log: Path) -> list[str]:
    return [line for line in tail(log) if _SLURM_VERDICT.search(line)]


def marked_cause(lines: Sequence[str]) -> Cause | None:
    marked = ((line, mark) for line in lines for mark in _MARKS if line.startswith(mark))
    return next((Cause(_MARKS[mark], line.removeprefix(mark)) for line, mark in marked), None)


def diagnose(printed: list[str], said: list[str], signatures: Sequence[Mapping[str, Any]]) -> Cause:
    """`printed` is the job's own log, and `said` comes from Snakemake and SLURM."""
    printed = without_frames(printed)
    marked = marked_cause(printed)
    general = next(
        (
            Cause(kind, text.format(line.strip()[:300]))
            for kind, pattern, text in _GENERAL
            for line in [*printed, *said]
            if re.search(pattern, line)
        ),
        None,
    )
    # A check takes a program that was killed, or that had no disk, for a sign of damaged data.
    if marked and (general is None or any(line.startswith(_CERTAIN) for line in printed)):
        return marked
    if general is None or general.kind in ("memory", "passing"):
        for signature in signatures:
            if any(re.search(signature["match"], line) for line in printed):
                return Cause(signature["kind"], signature["means"], signature["set"] or None)
    if general:
        return general
    # In a pipe the first complaint is the cause, and in a traceback the last line.
    is_traceback = any(line.startswith("Traceback") for line in printed)
    last = [line for line in printed if _TELLING.search(line) and not is_traceback] or printed[-1:]
    return Cause("error", f"It ended with {_ending(said)}" + (f": {last[0].strip()[:300]}" if last else "."))


def _ending(said: list[str]) -> str:
    if not (found := re.search(r"exit status (\d+)|Signals\.(\w+)", " ".join(said))):
        return "an error"
    names = {str(128 + item): item.name for item in signal.Signals}
    name = found[2] or names.get(found[1])
    return f"the signal {name}" if name else found[0]
