"""The tab-separated files that agentflow and its jobs write."""

import csv
import math
import re
from collections.abc import Iterable, Sequence
from typing import TextIO

# A spreadsheet would run these cells as formulas, unless an apostrophe comes first.
_FORMULA = re.compile(r"[=@].|[+-].*[(|!]", re.DOTALL)


def unguard(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell, 1) else cell


def _cell(value: object) -> object:
    if isinstance(value, str):
        return f"'{value}" if _FORMULA.match(value) else value
    if isinstance(value, float):
        return "NA" if math.isnan(value) else f"{value:.15g}"
    return "NA" if value is None else value


def write_tsv(file: TextIO, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    writer = csv.writer(file, delimiter="\t", lineterminator="\n")
    writer.writerow(map(_cell, header))
    writer.writerows(map(_cell, row) for row in rows)
