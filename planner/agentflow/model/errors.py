"""Errors that users see. Each class carries its exit code."""

import difflib
import shlex
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field


class AgentflowError(Exception):
    """A run or a service failed."""

    exit_code = 1


class UsageError(AgentflowError):
    """The command was called wrongly."""

    exit_code = 2


class Refused(AgentflowError):
    """The input cannot give a sound result as it is."""

    exit_code = 3


@dataclass(frozen=True)
class Diagnostic:
    """One fault of a plan, worded for a person and a model alike."""

    code: str
    place: str
    message: str
    hint: str = ""

    def __str__(self) -> str:
        return f"{self.place}: {self.message} {self.hint}".rstrip() + f" [{self.code}]"


class InvalidPlan(Refused):
    def __init__(self, diagnostics: Sequence[Diagnostic], headline: str = "The plan is refused") -> None:
        self.diagnostics = list(dict.fromkeys(diagnostics))
        super().__init__("\n".join([f"{headline}:", *(f"  - {item}" for item in self.diagnostics)]))


@dataclass(frozen=True)
class Ask:
    """A decision that only the user can make, answered by `--set name=value`."""

    name: str
    question: str
    choices: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        options = [f"    --set {shlex.quote(f'{self.name}={choice}')}" for choice in self.choices]
        return "\n".join([f"  {self.question}", *(options or [f"    --set {self.name}=VALUE"])])


class DecisionNeeded(Refused):
    def __init__(self, asks: Sequence[Ask]) -> None:
        self.asks = list({ask.name: ask for ask in asks}.values())
        heading = "A decision is needed. Run the command again with one line from each list:"
        super().__init__("\n".join([heading, *map(str, self.asks)]))


class ConsentNeeded(Refused):
    """Going on would replace work; the named option allows it."""

    def __init__(self, reason: str, option: str, advice: str = "") -> None:
        self.reason, self.option = reason, option
        advice = advice or f"Add --{option} to go on, or -o for another folder."
        super().__init__(f"{reason}\nNothing was changed. {advice}")


class ApprovalNeeded(ConsentNeeded):
    """For what `--yes` never allows: a change to the science, more packages, or a script with no sandbox."""

    def __init__(self, reason: str, codes: Sequence[str], command: str = "the command again with") -> None:
        self.codes = list(codes)
        flags = " ".join(f"--approve {shlex.quote(code)}" for code in codes)
        super().__init__(reason, "approve", f"If you agree, run {command} {flags}")


def suggest(wanted: str, known: Iterable[str]) -> str:
    """A hint that names the nearest known word, or lists the first few."""
    names = list(known)
    if close := difflib.get_close_matches(wanted, names[:2000], n=1, cutoff=0.75):
        return f"Did you mean {close[0]!r}?"
    if not names:
        return "There is none to choose from."
    return "Choose from: " + ", ".join(names[:25]) + (", ..." if len(names) > 25 else ".")
