"""The helpers that a project's rules call: the files and the settings of each job."""

import hashlib
import io
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .errors import DataError
from .imports import runtime_imports
from .samples import AXES, FILE_COLUMNS, Samples, Unit, safe_id
from .tsv import write_tsv

SHEET = "config/samples.tsv"
LINKS = ".agentflow/inputs"


def find_data_dir(config: dict[str, Any], project: Path) -> Path:
    listed = config["data_dir"]
    candidates = [project / folder for folder in ([listed] if isinstance(listed, str) else listed)]
    if found := next((folder for folder in candidates if folder.is_dir()), None):
        return found.resolve()
    raise DataError(f"The data folder {candidates[0]} is gone. Set data_dir in config/config.yaml.")


class Project:
    def __init__(self, config: dict[str, Any]) -> None:
        self._config = config
        self._data_dir = str(find_data_dir(config, Path()))
        self._links: dict[str, str] = {}
        os.makedirs(LINKS, exist_ok=True)
        if (options := config.get("samples")) is not None:
            self.samples = Samples.read(Path(SHEET), options.get("group_by"), options.get("control_by"))

    def _target(self, file: str) -> str:
        # Past any link of the user's, as a container sees only the folders that are bound into it.
        path = os.path.join(self._data_dir, file)
        return os.path.realpath(path) if os.path.islink(path) else os.path.abspath(path)

    def all_input_names(self, wildcards: Any = None) -> list[str]:
        rows = self.samples.rows if "samples" in self._config else []
        listed = (row.get(column) for row in rows for column in FILE_COLUMNS)
        return list(dict.fromkeys([*self._config["inputs"].values(), *filter(None, listed)]))

    def all_inputs(self, wildcards: Any = None) -> list[str]:
        return [self.link(file) for file in self.all_input_names()]

    def input_folders(self) -> list[str]:
        return sorted({os.path.dirname(self._target(file)) for file in self.all_input_names()})

    def link(self, file: str) -> str:
        """A link to one of the user's files, under a name that any program can take.

        The name changes with the file's size and date, so even a replacement with an older
        date reruns the steps that read it.
        """
        if file not in self._links:
            target = self._target(file)
            if not os.path.exists(target):
                raise DataError(f"The input {target} is missing. Correct its path or data_dir in config/.")
            status = os.stat(target)
            stamp = hashlib.sha256(f"{file} {status.st_size} {int(status.st_mtime)}".encode()).hexdigest()
            link = f"{LINKS}/{stamp[:12]}.{safe_id(os.path.basename(file))}"
            if not os.path.islink(link) or os.readlink(link) != target:
                # Made aside and moved into place, as jobs on a cluster may do this at once.
                os.symlink(target, draft := f"{link}.{os.urandom(4).hex()}")
                os.replace(draft, link)
            self._links[file] = link
        return self._links[file]

    def input(self, name: str) -> Callable[[Any], str]:
        return lambda wildcards: self.link(self._config["inputs"][name])

    def sample_table(self, wildcards: Any) -> str:
        """The sample sheet with one row a sample, named by its content."""
        text = io.StringIO()
        write_tsv(text, *self.samples.per_sample())
        path = Path(LINKS, hashlib.sha256(text.getvalue().encode()).hexdigest()[:12], "samples.tsv")
        if not path.exists():
            path.parent.mkdir(exist_ok=True)
            path.write_text(text.getvalue(), encoding="utf-8")
        return str(path)

    def sample_files(self, columns: str, control: bool = False) -> Callable[[Any], list[str]]:
        """The files in these columns of the sample sheet, for the job's samples."""

        def files(wildcards: Any) -> list[str]:
            units = self.samples.of_job(dict(wildcards.items()), control)
            cells = (unit.cells.get(column) for unit in units for column in columns.split())
            return [self.link(cell) for cell in cells if cell]

        return files

    def files(
        self, pattern: str, each: str | None = None, control: bool = False
    ) -> Callable[[Any], list[str]]:
        """Another step's files for the job's samples, and for all items of the step named by `each`."""
        axis = next((name for name in AXES if f"{{{name}}}" in pattern), "all")
        return lambda wildcards: [
            pattern.format_map(ids) for ids, _ in self._members(wildcards, axis, each, control)
        ]

    def names(self, axis: str, each: str | None = None, control: bool = False) -> Callable[[Any], list[str]]:
        """The user's names for what `files` returns, in the same order."""
        return lambda wildcards: [name for _, name in self._members(wildcards, axis, each, control)]

    def _members(
        self, wildcards: Any, axis: str, each: str | None, control: bool
    ) -> list[tuple[dict[str, str], str]]:
        own = dict(wildcards.items())
        members = [(own, "")]
        if axis != "all":
            units: list[Unit] = self.samples.of_job(own, control)
            named = {unit.ids[axis]: unit.names[axis] for unit in units if axis in unit.ids}
            members = [(own | {axis: key}, name) for key, name in named.items()]
        if each:
            items = map(str, self._config["steps"][each]["each"])
            members = [
                (ids | {"item": item}, f"{name} {item}".strip()) for item in items for ids, name in members
            ]
        return members

    def settings(self, step: str) -> Callable[[Any], dict[str, Any]]:
        """A step's values from config.yaml, with those of the job's item on top."""

        def values(wildcards: Any) -> dict[str, Any]:
            own = dict(self._config["steps"].get(step) or {})
            each = {str(item): changes for item, changes in own.pop("each", {}).items()}
            return own | each[wildcards.item] if each else own

        return values

    def setting(self, step: str, name: str) -> Callable[[Any], Any]:
        """One value, as a shell command takes it."""

        def value(wildcards: Any) -> Any:
            found = self.settings(step)(wildcards)[name]
            return "" if found is None else str(found).lower() if isinstance(found, bool) else found

        return value


def code_of(script: str) -> list[str]:
    """The modules that a script imports. As inputs, they rerun its rule when they change."""
    return [os.path.relpath(path) for path in runtime_imports(Path("workflow/scripts", script))]


def retire(summary: str) -> None:
    """After a failed run, an earlier summary must not pass for this run's answer."""
    if os.path.exists(summary):
        os.replace(summary, Path(summary).with_suffix(".outdated.md"))
