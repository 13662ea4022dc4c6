"""run: plan if need be, then carry the project through to its summary."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from agentflow.api.common import (
    PathLike,
    check_software,
    existing,
    existing_project,
    plain_errors,
    project_folder,
)
from agentflow.execution.project import RunResult, run_project
from agentflow.execution.snakemake import Watcher
from agentflow.model.errors import Refused, UsageError
from agentflow.model.workflow import Software
from agentflow.render.profile import PROFILE, software_of, with_software
from agentflow.render.writer import State, update_file

if TYPE_CHECKING:
    from agentflow.api.planning import Planned, Planner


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
    cores: int | None = None,
    profile: str | None = None,
    on_plan: Callable[["Planned"], None] = lambda planned: None,
    on_progress: Watcher = lambda progress: None,
) -> RunResult:
    """Run a project, or the one for a question file. Work that is already done is not repeated."""
    check_software(software)
    paths = list(paths)
    with plain_errors():
        source = existing(target, "The question or project")
        if source.is_dir():
            project = existing_project(source)
            if paths or output or planner or model or replay or set:
                raise UsageError(
                    "These options are for planning. To change this project, edit its config/config.yaml, "
                    f"or run: agentflow compile {project / 'plan.yaml'} --set NAME=VALUE"
                )
        else:
            from agentflow.api import planning

            project = project_folder(source, output)
            planned_for, *chosen = State.read(project).request.split("\n")
            wanted = planning.choices(
                planning.as_text(set), model or (planner if planner == "local" else None)
            )
            is_same = all(choice in chosen for choice in wanted) and not (
                planner == "llm" and "by local" in chosen
            )
            if overwrite or not (
                planned_for
                and is_same
                and planned_for == planning.request_digest(planning.read_request(source, paths))
            ):
                on_plan(
                    planning.plan(
                        source,
                        paths,
                        output=output,
                        planner=planner,
                        model=model,
                        replay=replay,
                        software=software,
                        set=set,
                        yes=yes,
                        overwrite=overwrite,
                    )
                )
        if State.read(project).is_edited(project, "plan.yaml"):
            raise Refused(
                f"{project / 'plan.yaml'} was edited. To apply that, run: agentflow compile {project / 'plan.yaml'}"
            )
        is_switch = software not in (None, software_of(project))
        return run_project(project, use_software(project, software), is_switch, cores, profile, on_progress)


def use_software(project: Path, software: Software | None) -> Software:
    """A choice of software is stored in the project, so that plain snakemake follows it."""
    stored = software_of(project) or "host"
    if software and software != stored:
        update_file(
            project, PROFILE, with_software((project / PROFILE).read_text(encoding="utf-8"), software)
        )
    return software or stored
