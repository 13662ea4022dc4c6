"""A project as it stands now, and writing a change into it that disturbs nothing else."""

import difflib
import json
import sys
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from agentflow.catalog import Catalog
from agentflow.execution.commands import run_command
from agentflow.inputs.load import Reader
from agentflow.model.errors import ConsentNeeded
from agentflow.model.plan import Plan, Step, parse_plan
from agentflow.model.workflow import Workflow
from agentflow.passes import compile_plan
from agentflow.render import Target, render_project
from agentflow.render.config import dump
from agentflow.render.profile import software_of
from agentflow.render.writer import State, diff_of, digest, keep_copies, update_files
from agentflow.runtime.atomic import put
from agentflow.runtime.errors import some
from agentflow.runtime.project import SHEET, find_data_dir
from agentflow.runtime.repairs import REPAIRS, Repair, read_repairs, repairs_text
from agentflow.runtime.samples import Samples
from agentflow.runtime.summary import settings_text
from agentflow.settings import read_yaml

DRY_RUN_SECONDS = 600
CONFIG = "config/config.yaml"
OUTLINE = "workflow/resources/outline.json"


@dataclass(frozen=True)
class Stored:
    project: Path
    catalog: Catalog
    workflow: Workflow
    target: Target

    @classmethod
    def read(cls, project: Path, catalog: Catalog) -> "Stored":
        """config/ owns the values and the samples, so they are read back into the plan."""
        plan, config = parse_plan(read_yaml(project / "plan.yaml")), read_yaml(project / CONFIG)
        outline = json.loads((project / OUTLINE).read_bytes())
        reader = Reader(find_data_dir(config, project))
        inputs = reader.load(config["inputs"])
        for name in plan.inputs.keys() - inputs.keys():
            notes = tuple(line for line in outline["assumptions"] if line not in plan.assumptions)
            inputs[name] = replace(
                reader.load_rows(Samples.read(project / SHEET, None, None).rows), notes=notes
            )
        inputs = {name: inputs[name] for name in plan.inputs}
        plan = plan.model_copy(update={"inputs": plan.inputs | config["inputs"]})
        in_full = plan.with_steps(
            *(_with_values(step, config["steps"].get(step.id) or {}) for step in plan.steps)
        )
        planned = {step["id"]: step["settings"] for step in outline["steps"]}
        for rule in compile_plan(in_full, inputs, catalog).rules:
            if edits := {
                name: value
                for name, value in rule.settings.items()
                if value != planned.get(rule.id, {}).get(name)
            }:
                step = next(step for step in plan.steps if step.id == rule.id)
                note = f"{CONFIG} sets {settings_text(edits)} for {rule.id}; this holds whatever is said elsewhere."
                plan = plan.with_steps(_with_values(step, edits)).model_copy(
                    update={"assumptions": [*plan.assumptions, note]}
                )
        folders = config["data_dir"] if isinstance(config["data_dir"], list) else [config["data_dir"]]
        limits = {name: float(value) for name, value in config["limits"].items()}
        target = Target(software_of(project) or "host", folders, limits)
        return cls(project, catalog, compile_plan(plan, inputs, catalog), target)

    def compiled(self, plan: Plan, has_scripts: bool = True) -> Workflow:
        return compile_plan(plan, self.workflow.inputs, self.catalog, has_scripts=has_scripts)

    def try_out(self, after: Workflow) -> None:
        """A dry run in a folder of its own, so that a change can never leave the project unable to start."""
        folders = [str((self.project / folder).absolute()) for folder in self.target.data_dirs]
        with tempfile.TemporaryDirectory() as folder:
            for name, text in render_project(after, self.catalog, Target("host", folders)).items():
                put(Path(folder, name), text)
            command = [sys.executable, "-m", "snakemake", "--dry-run", "--quiet"]
            run_command("The dry run of the patched workflow", command, DRY_RUN_SECONDS, cwd=Path(folder))

    def write(self, after: Workflow, repair: Repair, overwrite: bool) -> Repair:
        """Only the files that the change itself alters, so other hand edits and finished work stay as they are."""
        old, new = (
            render_project(workflow, self.catalog, self.target) for workflow in (self.workflow, after)
        )
        changes = {name: new.get(name) for name in sorted(old | new) if old.get(name) != new.get(name)}
        changes |= {name: new[name] for name in ("plan.yaml", OUTLINE)}
        written = State.read(self.project).files
        edited = [
            name
            for name in changes
            if (self.project / name).exists()
            and digest((self.project / name).read_bytes())
            not in (written.get(name), digest(old.get(name, "")))
        ]
        if "README.md" in edited:
            del changes["README.md"]
        conflicts = [name for name in edited if name not in ("README.md", "plan.yaml", CONFIG, OUTLINE)]
        if conflicts and not overwrite:
            diffs = "\n".join(diff_of(self.project, name, new.get(name, "")) for name in conflicts)
            reason = f"The repair of {repair.step} would overwrite hand edits in {self.project}:\n{diffs}"
            raise ConsentNeeded(reason, "overwrite", "Add --overwrite to go on; copies are kept.")
        keep_copies(self.project, edited)
        if rewritten := [name for name in edited if name in changes]:
            said = (
                f"{repair.change} Your {some(rewritten)} was written anew; .agentflow/replaced/ has a copy."
            )
            repair = replace(repair, change=said)
        changes[REPAIRS] = repairs_text([*read_repairs(self.project), repair])
        update_files(self.project, changes, replaces_edits=True)
        return repair


def _with_values(step: Step, values: dict[str, Any]) -> Step:
    params = step.params | {name: value for name, value in values.items() if name != "each"}
    return step.model_copy(update={"params": params, "each": values.get("each", step.each)})


def fingerprints(workflow: Workflow) -> dict[str, str]:
    """For each rule, a digest of what it and its ancestors compute. Names and wording do not count."""
    found: dict[str, str] = {}
    for rule in workflow.rules:
        sources = {port: (found.get(value.step or ""), value.name) for port, value in rule.inputs.items()}
        custom = rule.step.custom and rule.step.custom.model_dump(exclude={"author", "digest", "test_params"})
        what = [rule.tool.name, rule.scope.axis, rule.settings, sources, custom]
        found[rule.id] = digest(json.dumps(what, sort_keys=True))
    return found


def state_of(workflow: Workflow) -> str:
    """Changes with the plan, the samples or the size of an input."""
    inputs = [(item.bytes, item.sheet and item.sheet.rows) for item in workflow.inputs.values()]
    return digest(repr((sorted(fingerprints(workflow).values()), inputs)))[:12]


def _as_resolved(step: Step, workflow: Workflow) -> dict[str, Any]:
    """So that 0 and '0' are not shown as a change."""
    rule = workflow.rule(step.id)
    assert rule
    params = {name: rule.params.get(name, value) for name, value in step.params.items()}
    hidden: Any = {"id": True, "custom": {"digest", "test_params"}}
    return step.model_copy(update={"params": params}).model_dump(exclude_defaults=True, exclude=hidden)


def plan_diff(before: Workflow, after: Workflow) -> list[str]:
    """Step by step, so that each change stands under its step's id."""
    old, new = (
        {f"step {step.id}": _as_resolved(step, workflow) for step in workflow.plan.steps}
        | {"answers": [answer.model_dump(exclude_defaults=True) for answer in workflow.plan.answers]}
        for workflow in (before, after)
    )
    lines = []
    for name, part in new.items():
        texts = dump(old[name]).splitlines() if name in old else [], dump(part).splitlines()
        changed = list(difflib.unified_diff(*texts, n=2, lineterm=""))[2:]
        lines += [f"@@ {name} @@" if line.startswith("@@") else line for line in changed]
    return lines
