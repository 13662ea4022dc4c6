"""A plan on its way through the passes."""

from dataclasses import dataclass, field

from agentflow.catalog import Catalog
from agentflow.model.errors import Diagnostic
from agentflow.model.facts import Input
from agentflow.model.plan import Plan
from agentflow.model.workflow import Rule


@dataclass
class Draft:
    plan: Plan
    inputs: dict[str, Input]
    catalog: Catalog
    overrides: dict[str, str]
    # False while the scripts and tests of custom steps are still to be written.
    has_scripts: bool = True
    used_overrides: set[str] = field(default_factory=set)
    rules: list[Rule] = field(default_factory=list)
    # The sheet's column for the group axis and for the pair axis.
    by: dict[str, str] = field(default_factory=dict)
    faults: list[Diagnostic] = field(default_factory=list)

    def fault(self, code: str, place: str, message: str, hint: str = "") -> None:
        self.faults.append(Diagnostic(code, place, message, hint))

    def update(self, **fields: object) -> None:
        self.plan = self.plan.model_copy(update=fields)


def unique(name: str, taken: set[str]) -> str:
    return next(n for n in (name, *(f"{name[:28]}_{i}" for i in range(2, len(taken) + 3))) if n not in taken)
