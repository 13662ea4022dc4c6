"""The ways in which a job ends on purpose. Each leaves a marked line in its log; shell/job.sh writes the same."""

from collections.abc import Iterable


class Verdict(Exception):
    """The message says why, and what to do."""

    mark: str
    exit_code = 4

    @property
    def line(self) -> str:
        return self.mark + " ".join(str(self).split())


class DataError(Verdict):
    """The data cannot give a sound answer, and only its owner can say what to do."""

    mark, exit_code = "STOP: ", 3


class Misfit(DataError):
    """The step does not fit the data, but another plan might."""

    mark = "MISFIT: "


class Refusal(DataError):
    """A custom script finds its data at fault, in words of its own."""

    mark = "REFUSED: "


class BadOutput(Verdict):
    """A program ended well, but what it wrote cannot be right."""

    mark = "BAD OUTPUT: "


class Stalled(Verdict):
    mark = "STALLED: "

    @classmethod
    def after(cls, seconds: float, waiting: str) -> "Stalled":
        return cls(f"{waiting} used no CPU, did no I/O and printed nothing for {seconds / 60:g} minutes.")


class ScriptFault(Verdict):
    """A custom script failed, went past a limit, or gave a wrong output."""

    mark = "SCRIPT FAILED: "


class NotApproved(Verdict):
    """A custom script has no sandbox, and no approval to run without one."""

    mark, exit_code = "NOT APPROVED: ", 3


def some(names: Iterable[str], most: int = 5) -> str:
    """The first few names, for a message."""
    listed = list(names)
    return ", ".join(listed[:most]) + (f" and {len(listed) - most} more" if len(listed) > most else "")
