"""The workflow: a plan with everything resolved. The renderer decides nothing."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from agentflow.model.custom import Custom
from agentflow.model.facts import Input, Sheet, TableFacts
from agentflow.model.plan import Params, Plan, Step
from agentflow.model.tool import Tool
from agentflow.model.types import DataType, Scope

Software = Literal["conda", "apptainer", "host"]


@dataclass(frozen=True)
class Value:
    """An input of the plan (no step), or an output of a step."""

    name: str
    type: DataType
    scope: Scope
    step: str | None = None
    table: TableFacts | None = None
    # Path patterns by part; the main file is under "".
    files: dict[str, str] = field(default_factory=dict)

    @property
    def ref(self) -> str:
        return f"{self.step}.{self.name}" if self.step else self.name


@dataclass(frozen=True)
class Rule:
    step: Step
    tool: Tool
    scope: Scope
    inputs: dict[str, Value]
    outputs: dict[str, Value]
    params: Params
    each: dict[str, Params]
    # A custom step waits for the output of its test, and the test names the step.
    waits_for: Value | None = None
    tests: str | None = None

    @property
    def id(self) -> str:
        return self.step.id

    @property
    def makers(self) -> list[str]:
        """The rules whose outputs it needs."""
        needed = [*self.inputs.values(), self.waits_for]
        return list(dict.fromkeys(value.step for value in needed if value and value.step))

    @property
    def first_params(self) -> Params:
        """The values of its first job."""
        return self.params | next(iter(self.each.values()), {})

    @property
    def settings(self) -> Params:
        """As config.yaml holds them."""
        return self.params | ({"each": self.each} if self.each else {})

    def path(self, file: str, root: str = "results") -> str:
        """Where a job of this rule keeps a file. Every rule has a folder of its own."""
        return f"{root}/{self.id}/{job_prefix(self.scope)}{file}"


def job_prefix(scope: Scope) -> str:
    if scope.axis == "all":
        return "{item}." if scope.fan else ""
    return ("{item}/" if scope.fan else "") + f"{{{scope.axis}}}."


@dataclass(frozen=True)
class Workflow:
    plan: Plan
    inputs: dict[str, Input]
    rules: list[Rule]
    # Sample sheet columns that define the group and pair axes.
    group_by: str | None = None
    control_by: str | None = None
    # Outputs that may be deleted once their consumers are done.
    temporary: frozenset[str] = frozenset()
    # For steps that share a cluster job, the name of their group.
    groups: dict[str, str] = field(default_factory=dict)
    # Whether the inputs are small enough to be checksummed on the submit host.
    has_small_inputs: bool = True

    @property
    def sheet(self) -> Sheet | None:
        return next((item.sheet for item in self.inputs.values() if item.sheet), None)

    @property
    def custom_rules(self) -> list[tuple[Rule, Custom]]:
        return [(rule, rule.step.custom) for rule in self.rules if rule.step.custom]

    def rule(self, rule_id: str) -> Rule | None:
        return next((rule for rule in self.rules if rule.id == rule_id), None)

    def downstream(self, rule_ids: Iterable[str]) -> set[str]:
        """These rules, and all that depend on them."""
        found = set(rule_ids)
        for rule in self.rules:
            if found & set(rule.makers):
                found.add(rule.id)
        return found

    def upstream(self, rule_ids: Iterable[str]) -> set[str]:
        """These rules, and all that they depend on."""
        found = set(rule_ids)
        for rule in reversed(self.rules):
            if rule.id in found:
                found.update(rule.makers)
        return found

    @property
    def assumptions(self) -> list[str]:
        notes = [note for item in self.inputs.values() for note in item.notes]
        return list(dict.fromkeys([*notes, *self.plan.assumptions]))
