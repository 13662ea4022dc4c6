"""Write a project without losing hand edits or finished results."""

import difflib
import hashlib
import json
import os
from dataclasses import asdict, dataclass, field
from pathlib import Path

from agentflow.model.errors import ConsentNeeded, Refused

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

    def save(self, project: Path) -> None:
        _put(project / STATE, json.dumps(asdict(self), indent=1).encode())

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
    if project.exists() and not project.is_dir():
        raise Refused(f"{project} is a file, so it cannot hold the project. Choose a folder with -o.")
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
        diffs = "\n".join(_diff(project, name, files.get(name, "")) for name in conflicts)
        raise ConsentNeeded(f"This would overwrite hand edits in {project}:\n{diffs}", "overwrite")
    reruns = [name for name in changes if name.startswith(("config/", "workflow/")) and now[name]]
    if reruns and any(project.glob("results/*")) and not (yes or overwrite):
        shown = [name for name in reruns if name.startswith("config/")] or reruns[:3]
        diffs = "\n".join(_diff(project, name, files.get(name, "")) for name in shown)
        raise ConsentNeeded(f"{project} has results, which the next run would replace:\n{diffs}", "yes")
    for name in conflicts:
        _put(project / ".agentflow" / "replaced" / str(now[name])[:8] / name, (project / name).read_bytes())
    for name in changes:
        if name in files:
            _put(project / name, files[name].encode())
        else:
            (project / name).unlink()
    State(after | {name: str(now[name]) for name in own_source if name not in changes}, request).save(project)
    return kept


def update_file(project: Path, name: str, text: str) -> None:
    """Change one file on the user's behalf, which then does not count as a hand edit."""
    state = State.read(project)
    if name in state.files and not state.is_edited(project, name):
        state.files[name] = digest(text)
        state.save(project)
    _put(project / name, text.encode())


def _put(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.new")
    draft.write_bytes(content)
    os.replace(draft, path)


def _diff(project: Path, name: str, text: str) -> str:
    current = (project / name).read_text(encoding="utf-8", errors="replace").splitlines()
    lines = list(
        difflib.unified_diff(current, text.splitlines(), f"{name} (now)", f"{name} (new)", n=1, lineterm="")
    )
    return "\n".join(lines[:DIFF_LINES] + (["..."] if len(lines) > DIFF_LINES else []))
