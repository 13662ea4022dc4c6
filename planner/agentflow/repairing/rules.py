"""Changes that need no model: a known signature's settings, a declared alternative, a rebuilt environment."""

import contextlib
import shutil
from pathlib import Path

from agentflow.execution.host import missing_programs
from agentflow.execution.progress import Failure
from agentflow.model.errors import InvalidPlan
from agentflow.model.plan import Step
from agentflow.repairing.change import Change, Kind, is_new
from agentflow.repairing.guards import forbidden
from agentflow.repairing.stored import Stored, fingerprints
from agentflow.runtime.folders import cache_dir
from agentflow.runtime.summary import settings_text


def known_settings(stored: Stored, failure: Failure) -> Change | None:
    step = next((step for step in stored.workflow.plan.steps if step.id == failure.step), None)
    if not (step and failure.cause.values):
        return None
    changed = step.model_copy(update={"params": step.params | failure.cause.values})
    return _change(
        stored, failure, changed, "settings", f"It now runs with {settings_text(failure.cause.values)}."
    )


def declared_alternative(stored: Stored, failure: Failure) -> Change | None:
    """For the step itself, or for one that the failed glue was inserted for."""
    affected = stored.workflow.downstream([failure.step])
    for step in (step for step in stored.workflow.plan.steps if step.id in affected):
        for name in stored.catalog.alternatives(step.tool):
            known = stored.catalog.tools[name].params
            if stored.target.software == "host" and missing_programs(stored.catalog.tools[name].programs):
                continue
            params = {key: value for key, value in step.params.items() if key in known}
            changed = step.model_copy(update={"tool": name, "params": params})
            text = f"{step.id} now uses {name}, the declared alternative to {step.tool}, for all samples."
            if change := _change(stored, failure, changed, "redesign", text):
                return change
    return None


def _change(stored: Stored, failure: Failure, step: Step, kind: Kind, text: str) -> Change | None:
    with contextlib.suppress(InvalidPlan):
        after = stored.compiled(stored.workflow.plan.with_steps(step))
        still_runs = fingerprints(stored.workflow)[failure.step] in fingerprints(after).values()
        if not still_runs and is_new(after, stored) and not any(forbidden(stored.workflow, after)):
            return Change(after, kind, text)
    return None


def discard_environment(address: str) -> bool:
    """Snakemake then builds it again. Only those in agentflow's own cache are ours to remove."""
    folder = Path(address)
    if folder.resolve().parent != (cache_dir() / "envs").resolve():
        return False
    for path in folder.parent.glob(f"{folder.name}*"):
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    return True
