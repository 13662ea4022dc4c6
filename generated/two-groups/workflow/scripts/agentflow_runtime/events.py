"""The events of the latest run, as JSON lines. The logger plugin and the workflow both write here."""

import json
from typing import Any

EVENTS = ".agentflow/events.jsonl"
# Set by `agentflow run`, which has started the file anew.
FOLLOWED = "AGENTFLOW_FOLLOWED"


def _plain(value: Any) -> Any:
    return list(value) if isinstance(value, set | frozenset) else str(value)


def add_event(event: str, **fields: Any) -> None:
    with open(EVENTS, "a", encoding="utf-8") as file:
        file.write(json.dumps({"event": event, **fields}, default=_plain) + "\n")
