"""repairs.json: every repair made to a project. Raised resources are read back from it."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from .atomic import put
from .errors import DataError

REPAIRS = "repairs.json"
_ALWAYS = ("step", "cause", "change")


@dataclass(frozen=True)
class Repair:
    step: str
    cause: str
    change: str
    # "rule", or the name of the model.
    by: str = "rule"
    diff: list[str] = field(default_factory=list)
    # By step, the factors on its usual mem_mb, runtime and threads from now on.
    scale: dict[str, dict[str, float]] = field(default_factory=dict)
    # For a change of the plan: its kind, and digests of the project before and after.
    kind: str = ""
    before: str = ""
    after: str = ""
    approved: bool = False

    def __str__(self) -> str:
        author = ("by rule" if self.by == "rule" else f"proposed by {self.by}") + ", approved" * self.approved
        failed = f"Step {self.step} failed. " * bool(self.step)
        return f"{failed}{self.cause.rstrip('.?! ')}. Repair ({author}): {self.change}"


def read_repairs(project: Path) -> list[Repair]:
    path = project / REPAIRS
    try:
        return [Repair(**item) for item in json.loads(path.read_bytes())["repairs"]] if path.exists() else []
    except (ValueError, TypeError, KeyError) as error:
        raise DataError(
            f"{path} cannot be read ({error}). Correct it, or delete it: the plan keeps its changes."
        ) from error


def add_repair(project: Path, repair: Repair) -> None:
    if repair not in (repairs := read_repairs(project)):
        put(project / REPAIRS, repairs_text([*repairs, repair]))


def repairs_text(repairs: list[Repair]) -> str:
    items = [
        {name: value for name, value in asdict(repair).items() if value or name in _ALWAYS}
        for repair in repairs
    ]
    return json.dumps({"format": 1, "repairs": items}, indent=1, ensure_ascii=False) + "\n"
