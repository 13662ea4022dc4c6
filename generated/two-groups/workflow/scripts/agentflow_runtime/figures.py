"""Figures in one style, in which labels are never read as formulas."""

from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullLocator

# Okabe and Ito's colours, which stay apart under colour blindness.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999"]

matplotlib.rcParams.update({"text.parse_math": False, "axes.spines.top": False, "axes.spines.right": False})


def new_figure(width: float = 6.5, height: float = 4.5) -> Any:
    return Figure(figsize=(width, height), layout="constrained")


def save(figure: Any, path: Path) -> Path:
    figure.savefig(path, dpi=200, metadata={"Software": None})
    return path


def plain_log_ticks(axis: Any) -> None:
    """Label a log axis with plain numbers; its own labels are formulas."""
    low, high = axis.get_view_interval()
    steps = (1, 1.2, 1.5, 2, 3, 4, 5, 6, 8) if high / low < 6 else (1, 2, 5) if high / low < 300 else (1,)
    axis.set_major_locator(LogLocator(subs=steps))
    axis.set_major_formatter("{x:g}")
    axis.set_minor_locator(NullLocator())
