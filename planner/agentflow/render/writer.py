"""Write a project without losing hand edits or finished results."""

import difflib
import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path

from agentflow.model.errors import ConsentNeeded
from agentflow.runtime.atomic import put
from agentflow.runtime.repairs import REPAIRS

JOURNAL = ".agentflow/writing.json"
STATE = ".agentflow/state.json"
DIFF_LINES = 40


@dataclass
class State:
    """What agentflow last wrote into a project, and for which request."""

    files: dict[str, str] = field(default_factory=dict)
    request: str = ""

    @classmethod
    def read(cls, project: Path) -> "State":
        try:
            return cls(**json.loads((project / STATE).read_text(encoding="utf-8")))
        except (FileNotFoundError, ValueError):
            # As in a fresh clone: any file that differs then counts as edited by hand.
            return cls()

    @property
    def text(self) -> str:
        return json.dumps(asdict(self), indent=1)

    def is_edited(self, project: Path, name: str) -> bool:
        return (
            name in self.files and (project / name).is_file() and self.files[name] != _on_disk(project / name)
        )


def digest(content: str | bytes) -> str:
    return hashlib.sha256(content.encode() if isinstance(content, str) else content).hexdigest()


def _on_disk(path: Path) -> str | None:
    return digest(path.read_bytes()) if path.exists() else None


def write_project(
    project: Path,
    files: dict[str, str],
    request: str = "",
    *,
    yes: bool = False,
    overwrite: bool = False,
    source: Path | None = None,
    rewrite_source: bool = False,
) -> list[str]:
    """Write what changed, and return the hand edits that were kept.

    `source` is the file that the project is being made from: its edits are the very point, and it is
    left as it is unless `rewrite_source`.
    """
    finish_writing(project)
    before = State.read(project).files
    after = {name: digest(text) for name, text in files.items()}
    now = {name: _on_disk(project / name) for name in sorted(before | after)}
    different = [name for name in now if now[name] != after.get(name)]
    own_source = [name for name in different if source and now[name] and source.samefile(project / name)]
    edited = [
        name for name in different if now[name] not in (None, before.get(name)) and name not in own_source
    ]
    kept = [name for name in edited if before.get(name) == after.get(name) and not overwrite]
    changes = [name for name in different if name not in kept and (rewrite_source or name not in own_source)]
    conflicts = [name for name in edited if name not in kept]
    if conflicts and not overwrite:
        diffs = "\n".join(diff_of(project, name, files.get(name, "")) for name in conflicts)
        raise ConsentNeeded(f"This would overwrite hand edits in {project}:\n{diffs}", "overwrite")
    reruns = [name for name in changes if name.startswith(("config/", "workflow/")) and now[name]]
    if reruns and any(project.glob("results/*")) and not (yes or overwrite):
        shown = [name for name in reruns if name.startswith("config/")] or reruns[:3]
        diffs = "\n".join(diff_of(project, name, files.get(name, "")) for name in shown)
        raise ConsentNeeded(f"{project} has results, which the next run would replace:\n{diffs}", "yes")
    # Repairs belong to the plan that they were made to.
    outdated = [REPAIRS] * ("plan.yaml" in changes and not rewrite_source and (project / REPAIRS).exists())
    keep_copies(project, [*conflicts, *outdated])
    state = State(after | {name: str(now[name]) for name in own_source if name not in changes}, request)
    _write_all(project, {name: files.get(name) for name in [*changes, *outdated]} | {STATE: state.text})
    return kept


def update_files(project: Path, files: Mapping[str, str | None], replaces_edits: bool = False) -> None:
    """Change or remove files on the user's behalf, which then does not count as a hand edit."""
    state = State.read(project)
    for name, text in files.items():
        if text is None:
            state.files.pop(name, None)
        elif name != REPAIRS and (replaces_edits or not state.is_edited(project, name)):
            state.files[name] = digest(text)
    _write_all(project, {**files, STATE: state.text})


def keep_copies(project: Path, names: Iterable[str]) -> None:
    for name in names:
        content = (project / name).read_bytes()
        put(project / ".agentflow" / "replaced" / digest(content)[:8] / name, content)


def _write_all(project: Path, files: Mapping[str, str | None]) -> None:
    """All or none, even if we are killed halfway: the journal is written first, and finished by whoever finds it."""
    put(project / JOURNAL, json.dumps(files))
    finish_writing(project)


def finish_writing(project: Path) -> None:
    if (project / JOURNAL).exists():
        for name, text in json.loads((project / JOURNAL).read_bytes()).items():
            if text is None:
                (project / name).unlink(missing_ok=True)
            elif _on_disk(project / name) != digest(text):
                put(project / name, text)
        (project / JOURNAL).unlink()


def diff_of(project: Path, name: str, text: str) -> str:
    current = (project / name).read_text(encoding="utf-8", errors="replace").splitlines()
    lines = list(
        difflib.unified_diff(current, text.splitlines(), f"{name} (now)", f"{name} (new)", n=1, lineterm="")
    )
    return "\n".join(lines[:DIFF_LINES] + (["..."] if len(lines) > DIFF_LINES else []))
