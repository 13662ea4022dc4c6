"""The ways in which a job ends on purpose. Each leaves a marked line in its log; shell/job.sh writes the same."""

from collections.abc import Iterable


class Verdict(Exception):
    """The message says why, and what to do."""

    mark: str
    exit_code: int


class DataError(Verdict):
    """The data cannot give a sound answer, and only its owner can say what to do."""

    mark, exit_code = "STOP: ", 3


class Misfit(DataError):
    """The step does not fit the data, but another plan might."""

    mark = "MISFIT: "


class BadOutput(Verdict):
    """A program ended well, but what it wrote cannot be right."""

    mark, exit_code = "BAD OUTPUT: ", 4


def some(names: Iterable[str], most: int = 5) -> str:
    """The first few names, for a message."""
    listed = list(names)
    return ", ".join(listed[:most]) + (f" and {len(listed) - most} more" if len(listed) > most else "")
