"""Lay out a custom script's inputs in the one form that scripts are promised."""

import csv
import gzip
import io
import shutil
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from . import cells
from .errors import DataError
from .tables import GZIP_MAGIC
from .tsv import unguard

ENDINGS = {
    "table": "tsv",
    "sequences": "fasta",
    "variants": "vcf",
    "annotation": "gff",
    "regions": "bed",
    "reads": "fastq",
    "alignments": "bam",
}


@dataclass
class Stage:
    folder: Path
    # By port: a path, a list of them for reads, or paths by name for what is gathered.
    paths: dict[str, Any] = field(default_factory=dict)
    # By file, so that identifiers such as 007 are not read as numbers.
    text_columns: dict[str, list[str]] = field(default_factory=dict)
    rows: dict[str, int] = field(default_factory=dict)
    # Files too large to copy, which the sandbox must show.
    linked: list[Path] = field(default_factory=list)

    def add(self, port: str, kind: str, files: list[Path], names: list[str] | None) -> None:
        staged = [
            str(self._stage(port, kind, file, f"{port}.{number}" if len(files) > 1 else port))
            for number, file in enumerate(files, 1)
        ]
        self.paths[port] = (
            dict(zip(names, staged, strict=True)) if names else staged if kind == "reads" else staged[0]
        )

    def _stage(self, port: str, kind: str, source: Path, name: str) -> Path:
        with source.open("rb") as file:
            is_packed = file.read(2) == GZIP_MAGIC
        target = self.folder / f"{name}.{ENDINGS[kind]}{'.gz' * (is_packed and kind == 'reads')}"
        if kind in ("reads", "alignments"):
            self.linked.append(source.resolve())
            target.symlink_to(source.resolve())
            return target
        try:
            with (
                (gzip.open if is_packed else open)(
                    source, "rt", encoding="utf-8-sig", errors="replace"
                ) as text,
                target.open("w", encoding="utf-8", newline="") as copy,
            ):
                if kind == "table":
                    self._copy_table(port, text, copy)
                else:
                    shutil.copyfileobj(text, copy)
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise DataError(f"{source.resolve().name} is cut short or damaged. Copy it again.") from error
        return target

    def _copy_table(self, port: str, text: Any, copy: io.TextIOWrapper) -> None:
        lines = (list(map(unguard, line)) for line in csv.reader(text, delimiter="\t") if line)
        writer = csv.writer(copy, delimiter="\t", lineterminator="\n")
        writer.writerow(header := next(lines, []))
        numeric = set(range(len(header)))
        self.rows.setdefault(port, 0)
        for line in lines:
            writer.writerow(line)
            numeric -= {i for i in numeric if i < len(line) and not _is_amount(header[i], line[i])}
            self.rows[port] += 1
        self.text_columns[copy.name] = [name for i, name in enumerate(header) if i not in numeric]


def _is_amount(column: str, cell: str) -> bool:
    try:
        float(cell)
    except ValueError:
        return cell in ("", "NA")
    return "_" not in cell and not cells.holds_codes(column, [cell])
