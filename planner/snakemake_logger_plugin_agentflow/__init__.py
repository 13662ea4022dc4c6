"""Writes Snakemake's job events as JSON lines, to the file named by AGENTFLOW_EVENTS."""

import json
import os
from logging import LogRecord
from typing import Any

from snakemake_interface_logger_plugins.base import LogHandlerBase

EVENTS = ("run_info", "job_info", "job_finished", "job_error", "group_error")
FIELDS = (
    "jobid",
    "job_id",
    "rule_name",
    "wildcards",
    "output",
    "log",
    "stats",
    "rule_msg",
    "aux_logs",
    "job_error_info",
)


def _plain(value: Any) -> Any:
    return list(value) if isinstance(value, set | frozenset) else str(value)


class LogHandler(LogHandlerBase):  # type: ignore[misc]
    writes_to_stream = False
    writes_to_file = False
    has_filter = True
    has_formatter = True
    needs_rulegraph = False

    def emit(self, record: LogRecord) -> None:
        event = getattr(getattr(record, "event", None), "value", None)
        if event in EVENTS and (path := os.environ.get("AGENTFLOW_EVENTS")):
            fields = {name: getattr(record, name) for name in FIELDS if hasattr(record, name)}
            line = json.dumps({"event": event, **fields}, default=_plain)
            with open(path, "a", encoding="utf-8") as file:
                file.write(line + "\n")
