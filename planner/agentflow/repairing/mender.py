"""Choose the repair for each failed step, get consent where it is needed, and apply it."""

import json
import shlex
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from agentflow.catalog import load_catalog
from agentflow.execution.failures import jobs_error
from agentflow.execution.progress import Failure
from agentflow.model.errors import AgentflowError, ApprovalNeeded, ConsentNeeded
from agentflow.model.plan import parse_plan
from agentflow.model.workflow import Workflow
from agentflow.planning.conversation import Conversation
from agentflow.repairing import rules
from agentflow.repairing.change import Change, GivenUp, earlier_changes
from agentflow.repairing.evidence import Scrubber
from agentflow.repairing.guards import science_changes
from agentflow.repairing.redesign import redesign
from agentflow.repairing.scripts import fix_script
from agentflow.repairing.stored import Stored, plan_diff, state_of
from agentflow.runtime.atomic import put
from agentflow.runtime.errors import DataError
from agentflow.runtime.repairs import Repair, add_repair

MOST_REDESIGNS = 3
MOST_SCRIPT_FIXES = 4
PROPOSAL = ".agentflow/proposal.json"
# No other plan would help, or be right.
FINAL = ("data", "not_approved", "cancelled", "cluster", "disk", "passing")
NO_MODEL = "With a model named in AGENTFLOW_MODEL, agentflow can propose a patch."


@dataclass(frozen=True)
class Proposal:
    after: Workflow
    repair: Repair
    # Why it needs consent, if it does.
    reasons: list[str]


@dataclass
class Mender:
    project: Path
    conversation: Conversation | None
    approved: Sequence[str]
    overwrite: bool
    # Each repair is added as it is made.
    repairs: list[Repair]
    _rebuilt: set[str] = field(default_factory=set)

    def mend(self, failures: Sequence[Failure]) -> None:
        """Returns if the project is worth another run, and otherwise raises with the diagnosis."""
        if any(failure.cause.kind in FINAL for failure in failures):
            raise jobs_error(self.project, failures)
        if self._rebuild_environments(failures):
            return
        advice, tried = [], []
        redone: set[str] = set()
        for step in dict.fromkeys(failure.step for failure in failures):
            try:
                stored = Stored.read(self.project, load_catalog())
                tried = [f"{item.step}: {item.change}" for item in earlier_changes(stored)]
                if step not in redone:
                    redone |= self._mend_step(
                        stored, [failure for failure in failures if failure.step == step]
                    )
            except ConsentNeeded:
                raise
            except (GivenUp, AgentflowError, DataError) as reason:
                advice.append(str(reason))
            finally:
                if self.conversation:
                    self.conversation.save(self.project)
        if advice:
            tried += ["These changes are still in place; repairs.json has their diffs."] * bool(tried)
            raise jobs_error(self.project, failures, tried, advice)

    def apply_approved(self) -> bool:
        """Apply the change that was waiting for consent, if the user has now given it."""
        if not (self.approved and (self.project / PROPOSAL).exists()):
            return False
        stored = Stored.read(self.project, load_catalog())
        waiting = self._proposal(stored)
        if waiting and waiting.repair.after in self.approved:
            self._apply(stored, waiting)
            return True
        return False

    def _rebuild_environments(self, failures: Sequence[Failure]) -> bool:
        broken = {item.env: item.step for item in failures if item.env and item.env not in self._rebuilt}
        self._rebuilt.update(broken)
        steps = [step for env, step in broken.items() if rules.discard_environment(env)]
        for step in steps:
            self.repairs.append(Repair(step, "Its software did not run.", "Its environment is built anew."))
            add_repair(self.project, self.repairs[-1])
        return bool(steps)

    def _mend_step(self, stored: Stored, failures: list[Failure]) -> set[str]:
        """Returns the steps that will now run in another way."""
        before, rule = stored.workflow, stored.workflow.rule(failures[0].step)
        if rule is None:
            raise GivenUp("")  # The summary, or a rule that was added by hand.
        step, waiting = rule.tests or rule.id, self._proposal(stored)
        authors = ("rule", self.conversation and self.conversation.model)
        if (
            not waiting
            or waiting.repair.step != step
            or (self.conversation and waiting.repair.by not in authors)
        ):
            # A test's input is made up, so there is nothing to hide.
            cause = failures[0].cause.text if rule.tests else Scrubber(before).cause(failures[0])
            waiting = _propose(stored, step, cause, self._choose(stored, failures))
        self._apply(stored, waiting)
        after = waiting.after
        changed = [step.id for step in after.plan.steps if step not in before.plan.steps]
        return before.downstream(changed) | {item.id for item in before.rules if not after.rule(item.id)}

    def _choose(self, stored: Stored, failures: list[Failure]) -> Change:
        failure, earlier = failures[0], earlier_changes(stored)
        if change := rules.known_settings(stored, failure):
            return change
        failed = stored.workflow.rule(failure.step)
        rule = failed and stored.workflow.rule(failed.tests or failed.id)
        if rule and rule.step.custom and failure.cause.kind == "script":
            if sum(item.kind == "script" and item.step == rule.id for item in earlier) >= MOST_SCRIPT_FIXES:
                raise GivenUp(f"{MOST_SCRIPT_FIXES} fixes have not mended {rule.id}, and no more are tried.")
            if not self.conversation:
                raise GivenUp(NO_MODEL)
            return fix_script(stored, rule, failures, self.conversation)
        if failed and failed.tests:  # Its software, not its script.
            raise GivenUp("")
        if sum(item.kind == "redesign" for item in earlier) >= MOST_REDESIGNS:
            raise GivenUp(f"{MOST_REDESIGNS} redesigns have not mended the project, and no more are tried.")
        if self.conversation:
            return redesign(stored, failures, self.conversation)
        if failure.cause.kind != "misfit" and (change := rules.declared_alternative(stored, failure)):
            return change
        raise GivenUp(NO_MODEL)

    def _proposal(self, stored: Stored) -> Proposal | None:
        """It lapses when the project changes."""
        if not (self.project / PROPOSAL).exists():
            return None
        saved = json.loads((self.project / PROPOSAL).read_bytes())
        repair = Repair(**saved["repair"])
        if repair.before != state_of(stored.workflow):
            return None
        after = stored.compiled(parse_plan(saved["plan"]))
        return Proposal(after, repair, saved["reasons"]) if repair.after == state_of(after) else None

    def _apply(self, stored: Stored, proposal: Proposal) -> None:
        after, repair, reasons = proposal.after, proposal.repair, proposal.reasons
        # Saved first, so that what the user agrees to is what is applied, with no new call to the model.
        saved = {"repair": asdict(repair), "plan": after.plan.model_dump(), "reasons": reasons}
        put(self.project / PROPOSAL, json.dumps(saved))
        if reasons and repair.after not in self.approved:
            lines = [str(repair), *(f"    {line}" for line in repair.diff)]
            lines += [
                "This can change the results, so it needs your consent:",
                *(f"  - {text}" for text in reasons),
                "To decline it, change the plan or the data yourself. "
                f"For another proposal, delete {self.project / PROPOSAL}.",
            ]
            raise ApprovalNeeded(
                "\n".join(lines), [repair.after], f"agentflow run {shlex.quote(str(self.project))}"
            )
        self.repairs.append(stored.write(after, replace(repair, approved=bool(reasons)), self.overwrite))
        (self.project / PROPOSAL).unlink()


def _propose(stored: Stored, step: str, cause: str, change: Change) -> Proposal:
    before, after = stored.workflow, change.workflow
    if change.kind != "script":  # A script is a file that no rule's text depends on.
        stored.try_out(after)
    repair = Repair(
        step,
        cause,
        " ".join(change.text.split())[:600],
        change.by,
        plan_diff(before, after),
        kind=change.kind,
        before=state_of(before),
        after=state_of(after),
    )
    reasons = [*change.doubts, *science_changes(before, after, stored.catalog)]
    return Proposal(after, repair, list(dict.fromkeys(reasons)))
