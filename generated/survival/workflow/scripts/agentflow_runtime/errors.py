"""The one error that means the data, and not the software, is at fault."""

from collections.abc import Iterable

# A job's log carries the reason after this mark; shell/job.sh writes the same.
STOP_MARK = "STOP: "


class DataError(Exception):
    """The data cannot give a sound answer. The message says why, and what to do."""


def some(names: Iterable[str], most: int = 5) -> str:
    """The first few names, for a message."""
    listed = list(names)
    return ", ".join(listed[:most]) + (f" and {len(listed) - most} more" if len(listed) > most else "")
