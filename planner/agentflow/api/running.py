"""run and repair: carry a project through to its summary, mending what fails on the way."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from agentflow.api.common import (
    PathLike,
    check_software,
    existing,
    existing_project,
    plain_errors,
    project_folder,
)
from agentflow.execution.failures import failed_outside_jobs, require_unchanged, workflow_error
from agentflow.execution.occupancy import adopt_orphan, clear_stale_lock, occupied, require_idle
from agentflow.execution.progress import Progress
from agentflow.execution.project import SUMMARY, Launch, run_once
from agentflow.execution.snakemake import Watcher, latest_run
from agentflow.model.errors import Refused, UsageError
from agentflow.model.workflow import Software
from agentflow.render.custom import FOLDER as SCRIPTS
from agentflow.render.profile import PROFILE, software_of, with_software
from agentflow.render.writer import State, finish_writing, update_files
from agentflow.runtime.approvals import approval_of, script_hash
from agentflow.runtime.atomic import put
from agentflow.runtime.events import EVENTS
from agentflow.runtime.repairs import Repair
from agentflow.settings import load_settings

if TYPE_CHECKING:
    from agentflow.api.planning import Planned, Planner
    from agentflow.repairing.mender import Mender


@dataclass(frozen=True)
class RunResult:
    project: Path
    summary: Path
    jobs: int
    repairs: list[Repair]


def run(
    target: PathLike,
    paths: Iterable[PathLike] = (),
    *,
    output: PathLike | None = None,
    planner: "Planner | None" = None,
    model: str | None = None,
    replay: PathLike | None = None,
    software: Software | None = None,
    set: Mapping[str, object] | None = None,
    yes: bool = False,
    overwrite: bool = False,
    approve: Iterable[str] = (),
    cores: int | None = None,
    profile: str | None = None,
    on_plan: Callable[["Planned"], None] = lambda planned: None,
    on_progress: Watcher = lambda progress: None,
) -> RunResult:
    """Run a project, or the one for a question file. Work that is already done is not repeated."""
    check_software(software)
    paths, approve = list(paths), list(approve)
    with plain_errors():
        source = existing(target, "The question or project")
        if source.is_dir() and (paths or output or planner or set):
            raise UsageError(
                "These options are for planning. To change this project, edit its config/config.yaml, "
                f"or run: agentflow compile {source / 'plan.yaml'} --set NAME=VALUE"
            )
        progress = Progress(project := source if source.is_dir() else project_folder(source, output))
        with occupied(project):
            finish_writing(project)
            adopt_orphan(progress, on_progress)
            require_idle(project)
            options: dict[str, Any] = {"planner": planner, "model": model, "set": set}
            if not source.is_dir() and (overwrite or not _is_planned(source, paths, project, **options)):
                from agentflow.api.planning import plan

                options |= {"replay": replay, "software": software, "yes": yes, "overwrite": overwrite}
                on_plan(plan(source, paths, output=output, approve=approve, **options))
            _require_compiled(existing_project(project))

            mender = cache(lambda: _mender(progress, model, replay, approve, overwrite, planner != "local"))
            if approve:
                _approve(mender())
            is_switch = software not in (None, software_of(project))
            launch = Launch(use_software(project, software), is_switch, cores, profile)
            while failures := run_once(progress, launch, on_progress):
                try:
                    mender().mend(failures)
                finally:
                    on_progress(progress)
        return RunResult(project, project / SUMMARY, progress.done, progress.repairs)


def repair(
    project: PathLike,
    *,
    model: str | None = None,
    replay: PathLike | None = None,
    approve: Iterable[str] = (),
    overwrite: bool = False,
) -> list[Repair]:
    """Diagnose and patch a project whose latest run failed. Runs no job."""
    with plain_errors(), occupied(folder := existing(project, "The project")):
        finish_writing(folder)
        _require_compiled(existing_project(folder))
        progress = Progress(folder)
        clear_stale_lock(progress)
        mender = _mender(progress, model, replay, list(approve), overwrite, True)
        logs = sorted(folder.glob(".snakemake/log/*.log"), key=lambda log: log.stat().st_mtime)
        if not _approve(mender) and not progress.repairs and logs and failed_outside_jobs(logs[-1]):
            raise workflow_error(folder, logs[-1])
        if (failures := list(latest_run(folder).failures.values())) and not any(
            item.kind for item in progress.repairs
        ):
            require_unchanged(folder)
            mender.mend(failures)
        put(folder / EVENTS, "")  # These failures are dealt with.
        return progress.repairs


def _is_planned(
    source: Path,
    paths: list[PathLike],
    project: Path,
    planner: "Planner | None",
    model: str | None,
    set: Mapping[str, object] | None,
) -> bool:
    from agentflow.api import planning

    planned_for, *chosen = State.read(project).request.split("\n")
    wanted = planning.choices(planning.as_text(set), model or (planner if planner == "local" else None))
    is_same = all(choice in chosen for choice in wanted) and not (planner == "llm" and "by local" in chosen)
    return (
        bool(planned_for)
        and is_same
        and planned_for == planning.request_digest(planning.read_request(source, paths))
    )


def _require_compiled(project: Path) -> None:
    if State.read(project).is_edited(project, "plan.yaml"):
        raise Refused(
            f"{project / 'plan.yaml'} was edited. To apply that, run: agentflow compile {project / 'plan.yaml'}"
        )


def _mender(
    progress: Progress,
    model: str | None,
    replay: PathLike | None,
    approve: list[str],
    overwrite: bool,
    may_ask: bool,
) -> "Mender":
    """Imported only when needed, as a run that goes well should not pay for the catalog."""
    from agentflow.planning.conversation import Conversation, saved_repairs
    from agentflow.repairing.mender import Mender

    settings = load_settings()
    model = model or settings.model_for("repair")
    replies = saved_repairs(existing(replay, "The folder of replies")) if replay else None
    has_model = may_ask and (replies if replay else model)
    conversation = (
        Conversation(model or "replayed", settings.timeout, replies, is_repair=True) if has_model else None
    )
    return Mender(progress.project, conversation, approve, overwrite, progress.repairs)


def _approve(mender: "Mender") -> bool:
    """Returns whether anything was waiting for these codes."""
    scripts = (path for ending in ("py", "R") for path in (mender.project / SCRIPTS).glob(f"*.{ending}"))
    hashes = {script_hash(path.read_bytes()) for path in scripts} & set(mender.approved)
    for digest in hashes:
        put(approval_of(digest), "")
    return mender.apply_approved() or bool(hashes)


def use_software(project: Path, software: Software | None) -> Software:
    """A choice of software is stored in the project, so that plain snakemake follows it."""
    stored = software_of(project) or "host"
    if software and software != stored:
        update_files(
            project, {PROFILE: with_software((project / PROFILE).read_text(encoding="utf-8"), software)}
        )
    return software or stored
