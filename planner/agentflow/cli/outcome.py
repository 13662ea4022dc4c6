"""How every command ends: errors become messages and exit codes, and questions become prompts."""

import contextlib
import dataclasses
import json
import re
import sys
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, TypeVar

import click

from agentflow.model.errors import (
    AgentflowError,
    ApprovalNeeded,
    Ask,
    ConsentNeeded,
    DecisionNeeded,
    InvalidPlan,
)

if TYPE_CHECKING:
    from agentflow.runtime.repairs import Repair

T = TypeVar("T")
INTERRUPTED = 130


def printable(text: str) -> str:
    """Text from files and models must not steer the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "?", text)


def print_json(data: object) -> None:
    click.echo(json.dumps(data, indent=2, default=str))


def print_step(text: str) -> None:
    click.echo(f"{text} ...", err=True)


def print_repair(repair: "Repair", echo: Callable[[str], object] = click.echo) -> None:
    echo(printable("\n    ".join([str(repair), *repair.diff])))


@contextlib.contextmanager
def reported(as_json: bool, debug: bool) -> Iterator[None]:
    debug = debug or click.get_current_context().find_root().params["debug"]
    try:
        yield
    except (KeyboardInterrupt, click.Abort):
        click.echo("\nStopped. Finished work is kept; run the same command to go on.", err=True)
        sys.exit(INTERRUPTED)
    except BrokenPipeError:
        raise
    except Exception as raised:
        error = raised if isinstance(raised, AgentflowError) else _unexpected(raised)
        if debug:
            import traceback

            traceback.print_exc()
        if as_json:
            details = {"asks": error.asks} if isinstance(error, DecisionNeeded) else {}
            faults = {"diagnostics": error.diagnostics} if isinstance(error, InvalidPlan) else {}
            listed: dict[str, Any] = {**details, **faults}
            print_json(
                {"error": str(error), "exit_code": error.exit_code}
                | ({"approve": error.codes} if isinstance(error, ApprovalNeeded) else {})
                | {key: list(map(dataclasses.asdict, items)) for key, items in listed.items()}
            )
        click.echo(printable(f"agentflow: {error}"), err=True)
        sys.exit(error.exit_code)


def _unexpected(error: Exception) -> AgentflowError:
    return AgentflowError(
        f"{type(error).__name__}: {error}\nThis is a fault in agentflow. Add --debug to see where."
    )


def asking(call: Callable[..., T], options: dict[str, Any], as_json: bool) -> T:
    """Call a verb. On a terminal, put its questions to the user and call it again."""
    can_ask = sys.stdin.isatty() and sys.stderr.isatty() and not as_json
    while True:
        try:
            return call(**options)
        except DecisionNeeded as needed:
            if not can_ask or options["yes"]:
                raise
            options["set"] |= {ask.name: _answer(ask) for ask in needed.asks}
        except ConsentNeeded as needed:
            if not (can_ask and click.confirm(printable(f"{needed.reason}\nGo on?"), err=True)):
                raise
            codes = needed.codes if isinstance(needed, ApprovalNeeded) else None
            options[needed.option] = [*options["approve"], *codes] if codes else True


def _answer(ask: Ask) -> str:
    click.echo(printable(ask.question), err=True)
    choices = f" ({', '.join(choice or 'none' for choice in ask.choices)})" if ask.choices else ""
    answer = str(click.prompt(printable(f"{ask.name}{choices}"), err=True)).strip()
    return "" if answer == "none" and "" in ask.choices else answer
