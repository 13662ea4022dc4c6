"""What a tool's script gets from Snakemake, with types, and how it ends."""

import os
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from .errors import BadOutput, DataError, Verdict
from .findings import Findings
from .tables import Table, read_table
from .tsv import write_tsv


class Job:
    def __init__(self, snakemake: Any) -> None:
        self._snakemake = snakemake
        self.params: dict[str, Any] = snakemake.params.get("settings", {})
        self.config: dict[str, Any] = snakemake.config
        self.threads: int = snakemake.threads
        self.findings = Findings()

    def extra(self, name: str, default: Any = None) -> Any:
        """A value that the rule passes beside the user's settings."""
        return self._snakemake.params.get(name, default)

    def paths(self, port: str) -> list[Path]:
        value = self._snakemake.input.get(port, [])
        return [Path(value)] if isinstance(value, str) else [Path(item) for item in value]

    def path(self, port: str) -> Path:
        return self.paths(port)[0]

    def gathered(self, port: str) -> dict[str, Path]:
        """The files of a `many` port, by the names that the user gave their samples or items."""
        return dict(zip(self.extra(f"{port}_names"), self.paths(port), strict=True))

    def table(self, port: str) -> Table:
        table = read_table(self.path(port))
        if not table.rows:
            raise DataError(f"{table.name} has a header and no rows.")
        self.findings.notes += table.notes
        return table

    def output(self, name: str) -> Path:
        return Path(self._snakemake.output.get(name))

    def write(self, name: str, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
        with self.output(name).open("w", encoding="utf-8", newline="") as file:
            write_tsv(file, header, rows)


def run(main: Callable[[Job], None]) -> None:
    """Run a script's main function, and end as its verdict says."""
    snakemake = sys.modules["__main__"].snakemake
    job = Job(snakemake)
    try:
        main(job)
        _require_filled(snakemake.output, job.extra("may_be_empty", "").split())
    except Verdict as verdict:
        print(verdict.line)
        sys.exit(verdict.exit_code)
    if snakemake.output.get("findings"):
        job.findings.versions = job.findings.versions or _loaded_versions()
        job.findings.save(job.output("findings"))


def _require_filled(outputs: Any, may_be_empty: list[str]) -> None:
    for name, path in outputs.items():
        if name not in ("findings", *may_be_empty) and not (os.path.exists(path) and os.path.getsize(path)):
            raise BadOutput(f"{path} is missing or empty.")


def _loaded_versions() -> dict[str, str]:
    """Of Python, and of the libraries that the script really loaded."""
    names = (
        name for name in sorted(sys.modules) if name.isidentifier() and name not in sys.stdlib_module_names
    )
    versions = {
        name: vars(sys.modules[name]).get("__version__")
        for name in names
        if name[0] != "_" and sys.modules[name]
    }
    return {"python": sys.version.split()[0]} | {
        name: text for name, text in versions.items() if isinstance(text, str)
    }
