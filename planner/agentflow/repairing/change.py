"""A change to the plan that is ready to be applied, and the earlier ones that led to the present plan."""

from dataclasses import dataclass
from typing import Literal

from agentflow.model.workflow import Workflow
from agentflow.repairing.stored import Stored, state_of
from agentflow.runtime.repairs import Repair, read_repairs

Kind = Literal["settings", "redesign", "script"]


@dataclass(frozen=True)
class Change:
    workflow: Workflow
    kind: Kind
    text: str
    by: str = "rule"
    # Reasons for consent that the two plans alone do not show.
    doubts: tuple[str, ...] = ()


class GivenUp(Exception):
    """The message tells the user why, or what to do."""


def earlier_changes(stored: Stored) -> list[Repair]:
    """The count starts anew once the user has changed the plan, the settings or the data."""
    chain: list[Repair] = []
    state = state_of(stored.workflow)
    for repair in reversed(read_repairs(stored.project)):
        if repair.after == state:
            chain.insert(0, repair)
            state = repair.before
    return chain


def is_new(after: Workflow, stored: Stored) -> bool:
    return state_of(after) not in (
        state_of(stored.workflow),
        *(item.before for item in earlier_changes(stored)),
    )


def describe_earlier(earlier: list[Repair]) -> str:
    return "\n\n".join(
        "\n".join([f"After: {item.cause}", f"Change: {item.change}", *item.diff[:60]]) for item in earlier
    )
