"""What a model, or a committed record, may be told of a failure: no secret, no data line, no identifier."""

import os
import re
from collections.abc import Sequence

from agentflow.execution.progress import Failure
from agentflow.inputs.profile import mask
from agentflow.model.workflow import Workflow
from agentflow.repairing.guards import sample_names

LOG_LINES = 25
_SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASS|CREDENTIAL|AUTH", re.IGNORECASE)
_SECRET = re.compile(
    r"(?i)((?:password|passwd|token|secret|api[_-]?key)\W{1,3}|bearer )\S+|(://)[^/\s]+@|\b(?:sk|hf|ghp)[-_][\w-]{12,}"
)
# Reads, qualities, and rows of tables or data frames.
_DATA_LINE = re.compile(
    r"\t|[ACGTUNacgtun]{20}|^[@>+]\S|^\S{40,}$|(?:[,;|]\S[^,;|]*){2}[,;|]\S|\S {2,}\S.* {2,}\S|^\d+ {2,}\S"
    r"|(?:[-\d.e]*\d[ ,\]]+){4}"
)
_PATH = re.compile(r"(?<![\w.])(?:/[^/\s'\"]+)+/")
# A message that was cut short has lost its closing quote.
_QUOTED = re.compile(r"""(?<!\w)(['"‘])(?![\w.]+' object)(.+?)(['"’](?!\w)|$)""")
_CRASH = re.compile(r"(\| )?(Traceback|Error)")


class Scrubber:
    def __init__(self, workflow: Workflow) -> None:
        tables = [item.facts.table or (item.sheet and item.sheet.table) for item in workflow.inputs.values()]
        words = (
            word
            for table in tables
            if table
            for column in table.columns
            for word in (column.name, *column.levels)
        )
        steps = (
            repr(rule.settings) + (rule.step.custom.script if rule.step.custom else "")
            for rule in workflow.rules
        )
        # What the planning prompt, or the model itself, has said already.
        self._known = "\n".join([workflow.plan.question, *steps, *words])
        self._known_words = set(re.findall(r"[\w.-]*\w", self._known))
        self._names = {name for name in sample_names(workflow) if not name.isdecimal() or len(name) > 3}
        self._secrets = [
            text for name, text in os.environ.items() if _SECRET_NAME.search(name) and len(text) > 7
        ]

    def text(self, line: str) -> str:
        for secret in self._secrets:
            line = line.replace(secret, "***")
        line = _PATH.sub("", _SECRET.sub(lambda found: f"{found[1] or found[2] or ''}***", line))
        line = _QUOTED.sub(lambda found: found[1] + self._quoted(found[2]) + found[3], line)
        for name in sorted((name for name in self._names if name in line), key=len, reverse=True):
            if name not in self._known_words:
                line = re.sub(rf"(?<![^\W_]){re.escape(name)}(?![^\W_])", mask(name).replace("\\", "/"), line)
        return line[:400]

    def _quoted(self, text: str) -> str:
        is_file = re.fullmatch(r"[\w./-]+\.(py|R|sh|tsv)", text)
        is_known = text in self._known_words or (not re.fullmatch(r"[\w.-]+", text) and text in self._known)
        return text if is_file or is_known else mask(text)

    def cause(self, failure: Failure) -> str:
        """The cause can quote the log's last line, which can be anything."""
        said, _, quoted = failure.cause.text.partition(": ")
        is_data = failure.cause.kind in ("error", "script") and _DATA_LINE.search(quoted)
        return self.text(f"{said}." if is_data else failure.cause.text)

    def log(self, failure: Failure) -> list[str]:
        lines = failure.printed
        if failure.cause.kind == "script":  # Before its crash, a script may have printed anything.
            lines = lines[next((n for n, line in enumerate(lines) if _CRASH.match(line)), -1) :]
        kept = (line for line in lines if not _DATA_LINE.search(line.removeprefix("| ")))
        return [self.text(line) for line in kept][-LOG_LINES:]


def describe_failures(failures: Sequence[Failure], workflow: Workflow) -> str:
    first, scrubber = failures[0], Scrubber(workflow)
    lines = [f"Step {first.step} failed" + f" in {len(failures)} of its jobs" * bool(first.members) + "."]
    lines += [scrubber.cause(first), *(f"Already tried: {line}" for line in dict.fromkeys(first.tried))]
    lines += [
        "The end of its log, without data lines. Values and names show only their shape (A letter, 9 digit):"
    ]
    return "\n".join([*lines, *scrubber.log(first)])
