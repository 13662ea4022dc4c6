"""What a step has to say. The summary is made of nothing else."""

import json
import math
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

SHOWN_ROWS = 30


@dataclass
class Finding:
    name: str
    title: str
    text: str = ""
    header: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    figure: str = ""


@dataclass
class Findings:
    items: list[Finding] = field(default_factory=list)
    # Choices made from the data, listed with the plan's assumptions.
    notes: list[str] = field(default_factory=list)
    # Reasons to doubt the result, shown before it.
    warnings: list[str] = field(default_factory=list)
    versions: dict[str, str] = field(default_factory=dict)

    def add(
        self,
        name: str,
        title: str,
        text: str = "",
        header: Sequence[str] = (),
        rows: Iterable[Sequence[object]] = (),
        figure: Path | None = None,
        most: int = SHOWN_ROWS,
    ) -> None:
        listed = list(rows)
        if len(listed) > most:
            text = f"{text} The first {most} of {len(listed):,} rows are shown; the step's files have all.".strip()
        shown = [[show(cell) for cell in row] for row in listed[:most]]
        self.items.append(Finding(name, title, text, list(header), shown, str(figure or "")))

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self), indent=1, ensure_ascii=False) + "\n", encoding="utf-8")

    @classmethod
    def load(cls, path: Path) -> "Findings":
        """From a script's findings.json, or a command's record.tsv."""
        if path.suffix == ".tsv":
            lines = [line.split("\t", 1) for line in path.read_text("utf-8", "replace").split("\n") if line]
            notes, warnings, versions = (
                [text for kind, text in lines if kind == wanted] for wanted in ("note", "warning", "version")
            )
            return cls([], notes, warnings, dict(map(str.split, versions)))
        data = json.loads(path.read_text(encoding="utf-8"))
        return cls(**data | {"items": [Finding(**item) for item in data["items"]]})


def show(value: object) -> str:
    """Numbers to four significant digits; whole numbers in full."""
    if value is None:
        return "NA"
    if not isinstance(value, float):
        return str(value)
    if not math.isfinite(value):
        return "NA" if math.isnan(value) else str(value)
    if 1000 <= abs(value) < 1e15:
        return f"{value:.1f}".removesuffix(".0")
    return f"{value:.3g}" if abs(value) < 1e-3 else f"{value:.4g}"


def show_p(p: float) -> str:
    """A p-value that underflowed is not zero."""
    return "<1e-300" if p < 1e-300 else show(float(p))


def percent(share: float) -> str:
    return f"{100 * share:.4g}%"
