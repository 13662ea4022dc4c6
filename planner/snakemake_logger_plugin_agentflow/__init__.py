"""Adds the start and the end of each job to the run's events."""

from logging import LogRecord

from snakemake_interface_logger_plugins.base import LogHandlerBase

from agentflow.runtime.events import add_event

WANTED = ("run_info", "job_info", "job_finished")
FIELDS = ("jobid", "job_id", "rule_name", "wildcards", "output", "stats")


class LogHandler(LogHandlerBase):  # type: ignore[misc]
    writes_to_stream = False
    writes_to_file = False
    has_filter = True
    has_formatter = True
    needs_rulegraph = False

    def emit(self, record: LogRecord) -> None:
        event = getattr(getattr(record, "event", None), "value", None)
        if event in WANTED:
            add_event(event, **{name: getattr(record, name) for name in FIELDS if hasattr(record, name)})
