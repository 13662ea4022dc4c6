"""Turns a biomedical question and its data files into a Snakemake project.

The verbs of the command line are functions here, and its errors are exceptions.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from agentflow.api.deploying import containerize, lock
    from agentflow.api.inspecting import doctor, tools
    from agentflow.api.planning import compile, plan
    from agentflow.api.running import repair, run
    from agentflow.model.errors import (
        AgentflowError,
        ApprovalNeeded,
        ConsentNeeded,
        DecisionNeeded,
        InvalidPlan,
        Refused,
        UsageError,
    )

_HOMES = {
    "api.planning": ("plan", "compile"),
    "api.deploying": ("lock", "containerize"),
    "api.running": ("run", "repair"),
    "api.inspecting": ("tools", "doctor"),
    "model.errors": (
        "AgentflowError",
        "ApprovalNeeded",
        "ConsentNeeded",
        "DecisionNeeded",
        "InvalidPlan",
        "Refused",
        "UsageError",
    ),
}
__all__ = [
    "AgentflowError",
    "ApprovalNeeded",
    "ConsentNeeded",
    "DecisionNeeded",
    "InvalidPlan",
    "Refused",
    "UsageError",
    "compile",
    "containerize",
    "doctor",
    "lock",
    "plan",
    "repair",
    "run",
    "tools",
]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `agentflow --help` starts at once.
    for module, names in _HOMES.items():
        if name in names:
            return getattr(importlib.import_module(f"agentflow.{module}"), name)
    raise AttributeError(f"module 'agentflow' has no attribute {name!r}")
