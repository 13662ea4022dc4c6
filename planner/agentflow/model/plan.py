"""The plan: the only thing that planners and people write."""

from typing import Any, Literal

from pydantic import Field, ValidationError

from agentflow.model.base import Model
from agentflow.model.custom import Contract, Custom
from agentflow.model.errors import Diagnostic, InvalidPlan

MAX_STEPS = 200
Params = dict[str, Any]


class SampleFiles(Model):
    """Files that belong to samples, and the table that describes those samples."""

    files: list[str]
    sheet: str | None = None


class Step(Model):
    id: str
    tool: str
    inputs: dict[str, str] = {}
    params: Params = {}
    each: dict[str, Params] = {}
    per: Literal["sample", "group", "all"] | None = None
    by: str | None = None
    why: str = ""
    custom: Custom | None = None


class ProposedStep(Step):
    """As a model writes it: a custom step's script and test come from calls of their own."""

    custom: Contract | None = None  # type: ignore[assignment]


class Answer(Model):
    """A request in the question. With nothing under `by`, it is not covered."""

    request: str
    by: list[str] = []
    why_not: str = ""


class Plan(Model):
    format: int = Field(default=1, ge=1, le=1)
    question: str = ""
    planner: str = ""
    inputs: dict[str, str | SampleFiles]
    steps: list[Step] = Field(min_length=1, max_length=MAX_STEPS)
    answers: list[Answer] = []
    assumptions: list[str] = []

    def with_steps(self, *steps: Step) -> "Plan":
        """Each takes the place of the step with its id, or is added."""
        merged = {step.id: step for step in [*self.steps, *steps]}
        return self.model_copy(update={"steps": list(merged.values())})


def diagnostics_of(error: ValidationError) -> list[Diagnostic]:
    return [
        Diagnostic("malformed", ".".join(map(str, item["loc"])) or "plan", f"{item['msg']}.")
        for item in error.errors()
    ]


def parse_plan(data: object) -> Plan:
    try:
        return Plan.model_validate(data)
    except ValidationError as error:
        raise InvalidPlan(diagnostics_of(error)) from error
