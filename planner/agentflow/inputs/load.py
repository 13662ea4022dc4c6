"""Turn the inputs that a plan names into facts."""

import glob
import os
import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path

from agentflow.inputs.sheet import Files, build_sheet, file_columns, sheet_of
from agentflow.inputs.single_cell import is_10x_folder
from agentflow.inputs.sniff import sniff
from agentflow.model.errors import Diagnostic, InvalidPlan
from agentflow.model.facts import FileFacts, Input
from agentflow.model.plan import SampleFiles
from agentflow.model.types import DataType, Scope
from agentflow.runtime.errors import DataError, some
from agentflow.runtime.samples import FILE_COLUMNS
from agentflow.runtime.tables import Table, read_table

PER_SAMPLE_KINDS = ("reads", "alignments")
MAX_FILES = 100_000
MAX_DEPTH = 3
_COMPANION = re.compile(
    r"\..*|~\$.*|(readme|question|(md5|sha\d+|check)(sums?)?)(\.txt)?|.*\.(bai|csi|tbi|crai|fai|gzi|dict|md5|amb|ann|bwt|pac|sa"
    r"|ht2l?|bt2l?|html?|json|ya?ml|md|log|pdf|png|jpe?g|zip|docx?|py|r|sh)",
    re.IGNORECASE,
)
SEQUENCE_NAME = re.compile(r".*\.(f(ast)?q|[bs]am|cram)(\.(gz|bz2|xz|zst))?", re.IGNORECASE)


def walk(folder: Path, depth: int = MAX_DEPTH) -> list[Path]:
    """The data files in a folder and below it."""
    if is_10x_folder(folder):
        return [folder]
    found: list[Path] = []
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if _COMPANION.fullmatch(entry.name):
            continue
        if not entry.is_dir():
            found.append(folder / entry.name)
        elif depth and not os.path.exists(f"{entry.path}/workflow/Snakefile"):
            found += walk(folder / entry.name, depth - 1)
        if len(found) > MAX_FILES:
            raise DataError(
                f"{folder} holds more than the limit of {MAX_FILES:,} files. Name a smaller folder."
            )
    return found


class Reader:
    """Reads each file once, however often a plan or a planner asks about it."""

    def __init__(self, base: Path) -> None:
        self.base = base
        self.facts = cache(sniff)
        self.table = cache(read_table)

    def gather(self, paths: Iterable[Path]) -> Files:
        """Facts of these files, and of all that can be recognised in these folders."""
        files: Files = {}
        for path in paths:
            if not path.is_dir():
                files[path] = self.facts(path)
                continue
            for member in walk(path):
                try:
                    files[member] = self.facts(member)
                except DataError:
                    # Passing over a broken sequence file would silently lose a sample.
                    if SEQUENCE_NAME.fullmatch(member.name):
                        raise
        if odd := [
            path for path, facts in files.items() if facts.table and SEQUENCE_NAME.fullmatch(path.name)
        ]:
            raise DataError(f"{odd[0]} is damaged: its content is not what its name says.")
        return files

    def load(self, specs: dict[str, str | SampleFiles]) -> dict[str, Input]:
        inputs, faults = {}, []
        for name, spec in specs.items():
            try:
                loaded = self._load(spec)
                inputs[name] = replace(loaded, bytes=sum(path.stat().st_size for path in loaded.paths))
            except (DataError, OSError) as error:
                faults.append(Diagnostic("bad-input", f"inputs.{name}", str(error)))
        if faults:
            raise InvalidPlan(faults, "The input is refused")
        return inputs

    def load_rows(self, rows: list[dict[str, str]]) -> Input:
        """The samples of a project's own samples.tsv."""
        columns = tuple(column for column in FILE_COLUMNS if column in rows[0])
        paths = tuple(self.base / row[column] for row in rows for column in columns if row[column])
        facts = _shared_facts([self.facts(path) for path in paths])
        scope, size = _scope_of(facts.type.kind), sum(path.stat().st_size for path in paths)
        return Input(facts, paths, "", scope, sheet_of(rows, columns), bytes=size)

    def _expand(self, pattern: str) -> list[Path]:
        path = self.base / os.path.expanduser(pattern)
        matches = [path] if path.exists() else [self.base / m for m in glob.glob(pattern, root_dir=self.base)]
        if not matches:
            raise DataError(f"{path} does not exist.")
        return sorted(Path(os.path.normpath(match)) for match in matches)

    def _load(self, spec: str | SampleFiles) -> Input:
        if isinstance(spec, SampleFiles):
            return self._load_samples(spec)
        paths = self._expand(spec)
        if any(facts.type.kind in PER_SAMPLE_KINDS for facts in self.gather(paths).values()):
            return self._load_samples(SampleFiles(files=[spec]))
        if len(paths) > 1:
            raise DataError(f"{spec} matches {len(paths)} files. Give each an input of its own.")
        return Input(self.facts(paths[0]), (paths[0],), os.path.relpath(paths[0], self.base))

    def _load_samples(self, spec: SampleFiles) -> Input:
        paths = [path for pattern in spec.files for path in self._expand(pattern)]
        sheet: Table | None = None
        folder = self.base
        if spec.sheet:
            sheet_path = self._expand(spec.sheet)[0]
            sheet, folder = self.table(sheet_path), sheet_path.parent
            listed = file_columns(sheet, folder, list(self.gather(paths)))
            paths += [path for column in listed.values() for path in column if path]
        files = {
            path: facts for path, facts in self.gather(paths).items() if facts.type.kind in PER_SAMPLE_KINDS
        }
        kinds = {facts.type.kind for facts in files.values()}
        if len(kinds) != 1:
            raise DataError(f"{some(spec.files)} must hold either reads or alignments.")
        samples, notes = build_sheet(files, self.base, sheet, folder)
        scope = _scope_of(kinds.pop())
        return Input(
            _shared_facts(list(files.values())),
            tuple(files),
            "",
            scope,
            samples,
            (*notes, *(sheet.notes if sheet else ())),
        )


def _scope_of(kind: str) -> Scope:
    return Scope("unit" if kind == "reads" else "sample")


def _shared_facts(files: list[FileFacts]) -> FileFacts:
    first = files[0]
    types = list({str(file.type): file.type for file in files}.values())
    if len({(item.format, item.facts.get("read_length")) for item in types}) > 1:
        raise DataError(f"The files are of different types: {some(map(str, types))}.")
    facts = {
        name: value
        for name, value in first.type.facts.items()
        if all(t.facts.get(name) == value for t in types)
    }
    return FileFacts(DataType(kind=first.type.kind, format=first.type.format, facts=facts), first.details)
