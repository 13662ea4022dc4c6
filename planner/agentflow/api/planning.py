"""plan and compile: write a project, and run nothing."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from agentflow.api.common import (
    PathLike,
    check_software,
    existing,
    existing_file,
    is_project,
    plain_errors,
    project_folder,
)
from agentflow.catalog import load_catalog
from agentflow.execution.occupancy import occupied, require_idle
from agentflow.inputs.discover import Question, discover
from agentflow.inputs.load import Reader
from agentflow.model.errors import ApprovalNeeded, UsageError
from agentflow.model.plan import parse_plan
from agentflow.model.workflow import Software, Workflow
from agentflow.passes import compile_plan
from agentflow.planning.conversation import Conversation, Usage
from agentflow.render import Target, render_project
from agentflow.render.profile import software_of
from agentflow.render.writer import digest, write_project
from agentflow.runtime.project import find_data_dir
from agentflow.settings import load_settings, read_yaml

Planner = Literal["llm", "local"]


@dataclass(frozen=True)
class Planned:
    project: Path
    workflow: Workflow
    software: Software
    usage: Usage = field(default_factory=Usage)
    notes: list[str] = field(default_factory=list)


def plan(
    question: PathLike,
    paths: Iterable[PathLike] = (),
    *,
    output: PathLike | None = None,
    planner: Planner | None = None,
    model: str | None = None,
    replay: PathLike | None = None,
    software: Software | None = None,
    set: Mapping[str, object] | None = None,
    yes: bool = False,
    overwrite: bool = False,
    approve: Iterable[str] = (),
) -> Planned:
    """Write the project that answers the question in this file."""
    check_software(software)
    with plain_errors():
        source = existing_file(question, "The question")
        project = project_folder(source, output)
        approve = list(approve)
        conversation = _conversation(planner, model, replay)
        asked = read_request(source, paths)
        overrides = as_text(set)
        if conversation is None:
            from agentflow.planning.local import plan_locally

            workflow = plan_locally(asked, load_catalog(), overrides)
            has_key = os.environ.get("OPENAI_API_KEY") and not planner
            notes = [
                "OPENAI_API_KEY is set, but no model is named; set AGENTFLOW_MODEL to plan with one."
            ] * bool(has_key)
        else:
            from agentflow.planning.llm import plan_with_model
            from agentflow.planning.scripts import write_scripts

            conversation.resumed = project if approve else None
            try:
                workflow, notes = plan_with_model(asked, load_catalog(), overrides, conversation)
                _require_approved_packages(workflow, project, approve)
                workflow = write_scripts(workflow, load_catalog(), conversation)
            finally:
                conversation.save(project)
        request = request_digest(asked) + "".join(
            f"\n{line}" for line in choices(overrides, workflow.plan.planner)
        )
        planned = _write(workflow, project, asked.folder, source, software, request, yes, overwrite)
        return replace(
            planned, usage=conversation.usage if conversation else Usage(), notes=[*notes, *planned.notes]
        )


def compile(
    plan: PathLike,
    *,
    output: PathLike | None = None,
    software: Software | None = None,
    set: Mapping[str, object] | None = None,
    yes: bool = False,
    overwrite: bool = False,
    approve: Iterable[str] = (),
) -> Planned:
    """Write the project for a plan in YAML or JSON. A project's own plan.yaml updates that project."""
    check_software(software)
    with plain_errors():
        source = existing_file(plan, "The plan")
        written = parse_plan(read_yaml(source))
        if is_project(source.parent):
            data_dir = find_data_dir(read_yaml(source.parent / "config/config.yaml"), source.parent)
            output = output or source.parent
        else:
            data_dir = source.absolute().parent.resolve()
        overrides = as_text(set)
        workflow = compile_plan(written, Reader(data_dir).load(written.inputs), load_catalog(), overrides)
        _require_approved_packages(workflow, project := project_folder(source, output), list(approve))
        # With --set, the stored plan must change too, to stay true.
        return _write(
            workflow,
            project,
            data_dir,
            source,
            software,
            "",
            yes,
            overwrite,
            bool(overrides),
        )


def read_request(source: Path, paths: Iterable[PathLike]) -> Question:
    return discover(source, [existing(path, "The input") for path in paths])


def as_text(overrides: Mapping[str, object] | None) -> dict[str, str]:
    return {
        name: ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
        for name, value in (overrides or {}).items()
    }


def request_digest(question: Question) -> str:
    """Changes when planning again could give another plan."""
    shapes = [
        (
            item.sheet and item.sheet.rows,
            item.facts.table and [(c.name, c.type, c.levels) for c in item.facts.table.columns],
        )
        for item in question.inputs.values()
    ]
    return digest(repr((question.text, question.specs, shapes)))


def choices(overrides: Mapping[str, str], planner: str | None) -> list[str]:
    return [f"{name}={value!r}" for name, value in sorted(overrides.items())] + [f"by {planner}"] * bool(
        planner
    )


def _conversation(planner: Planner | None, model: str | None, replay: PathLike | None) -> Conversation | None:
    if planner not in (None, "llm", "local"):
        raise UsageError("planner must be llm or local.")
    if planner == "local":
        if model or replay:
            raise UsageError("--planner local takes no --model or --replay.")
        return None
    settings = load_settings()
    model = model or settings.model_for("planning")
    if replay:
        return Conversation(model or "replayed", settings.timeout, existing(replay, "The folder of replies"))
    if planner == "llm" and not model:
        raise UsageError("--planner llm needs a model: set AGENTFLOW_MODEL, or add --model.")
    return Conversation(model, settings.timeout) if model else None


def _require_approved_packages(workflow: Workflow, project: Path, approved: list[str]) -> None:
    """Installing a package runs its own scripts, outside any sandbox. Those that the project has are agreed."""
    present = "".join(path.read_text(encoding="utf-8") for path in project.glob("workflow/envs/*.yaml"))
    wanted = {package: rule.id for rule, custom in workflow.custom_rules for package in custom.packages}
    if new := [
        package for package in wanted if package not in approved and f"  - {package}\n" not in present
    ]:
        listed = "".join(f"\n  - {package}, for the step {wanted[package]}" for package in new)
        raise ApprovalNeeded(f"The plan needs conda-forge packages that are not the catalog's:{listed}", new)


def _write(
    workflow: Workflow,
    project: Path,
    data_dir: Path,
    source: Path,
    software: Software | None,
    request: str,
    yes: bool,
    overwrite: bool,
    rewrite_source: bool = False,
) -> Planned:
    software = software or software_of(project) or "conda"
    files = render_project(
        workflow, load_catalog(), Target(software, _data_dirs(data_dir, project.resolve()))
    )
    with occupied(project):
        require_idle(project)
        kept = write_project(
            project,
            files,
            request,
            yes=yes,
            overwrite=overwrite,
            source=source,
            rewrite_source=rewrite_source,
        )
    return Planned(
        project,
        workflow,
        software,
        notes=[f"Kept your edits to {name}; they are what will run." for name in kept],
    )


def _data_dirs(data_dir: Path, project: Path) -> list[str]:
    """Within one repository the path is relative, so that clones work; elsewhere the project may move alone."""
    relative = os.path.relpath(data_dir, project)
    root = next((folder for folder in (project, *project.parents) if (folder / ".git").exists()), project)
    return [relative] if data_dir.is_relative_to(root) else [str(data_dir), relative]
