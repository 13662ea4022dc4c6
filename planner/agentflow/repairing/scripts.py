"""Send a failed custom script back for a fix to the script, or to its test."""

import json
import re
from collections.abc import Sequence
from typing import Literal

from pydantic import Field

from agentflow.execution.progress import Failure
from agentflow.model.base import Model
from agentflow.model.custom import MAX_SCRIPT, Custom
from agentflow.model.errors import Diagnostic, InvalidPlan
from agentflow.model.workflow import Rule
from agentflow.passes.custom import test_params
from agentflow.planning import prompt
from agentflow.planning.conversation import Conversation
from agentflow.planning.replies import ask_until_valid
from agentflow.planning.scripts import (
    checked_script,
    describe_language,
    describe_step,
    with_custom,
    with_test,
)
from agentflow.repairing.change import Change, GivenUp, describe_earlier, earlier_changes, is_new
from agentflow.repairing.evidence import LOG_LINES, describe_failures
from agentflow.repairing.stored import Stored


class Fix(Model):
    fault: Literal["script", "test", "data"]
    reason: str
    script: str = Field(default="", max_length=MAX_SCRIPT)


def fix_script(stored: Stored, rule: Rule, failures: Sequence[Failure], conversation: Conversation) -> Change:
    workflow, custom, in_test = stored.workflow, rule.step.custom, failures[0].step != rule.id
    assert custom and custom.test

    def changed(fixed: Custom, text: str, if_not_new: str) -> Change:
        after = stored.compiled(workflow.plan.with_steps(with_custom(rule, fixed)))
        if not is_new(after, stored):
            raise InvalidPlan([Diagnostic("repeated", "fix", if_not_new)])
        doubt = f"{rule.id} passed its test before, so the test cannot vouch for this change to the script"
        return Change(after, "script", text, conversation.model, () if in_test else (doubt,))

    def checked(fix: Fix) -> Change:
        if fix.fault == "data":
            raise GivenUp(f"{conversation.model} finds no sound fix: {fix.reason}")
        if fix.fault == "script":
            fixed = checked_script(rule, custom, fix.script, conversation.model)
            return changed(fixed, f"The script was corrected. {fix.reason}", "This script has been tried.")
        if not in_test:
            raise InvalidPlan([Diagnostic("bad-test", "fix", "The test has passed, so it is not at fault.")])
        # Without digits, the script's own results cannot find their way into the test.
        fixed = with_test(rule, custom, workflow, conversation, re.sub(r"\d[\d.]*", "#", fix.reason))
        return changed(fixed, f"The test was written anew. {fix.reason}", "Its writer stands by the test.")

    # The test's input is made up, so its log holds nothing of the user's.
    evidence = (
        "\n".join(["It failed on the test.", *failures[0].printed[-LOG_LINES:]])
        if in_test
        else "It passed the test, and failed on the user's data.\n" + describe_failures(failures, workflow)
    )
    sections = {
        "The rules for scripts": prompt.instructions("script").partition("\n\n")[2].strip(),
        "The script": custom.script,
        "The test": json.dumps({"params": test_params(rule, custom)} | custom.test.model_dump()),
        "Earlier attempts": describe_earlier(
            [item for item in earlier_changes(stored) if item.step == rule.id]
        ),
        "The failure": evidence,
    }
    parts = [describe_step(rule, custom, workflow), describe_language(custom)]
    parts += [f"## {title}\n\n{text}" for title, text in sections.items() if text]
    return ask_until_valid(conversation, "fix", "\n\n".join(parts), Fix, checked)
