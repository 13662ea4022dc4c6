"""Have a model write the script of a custom step, and in a call that never sees it, the test."""

import json
from collections.abc import Iterable, Iterator

from pydantic import Field

from agentflow.catalog import Catalog
from agentflow.model.base import Model
from agentflow.model.custom import LANGUAGES, MAX_SCRIPT, Custom, KnownAnswer
from agentflow.model.errors import Diagnostic, InvalidPlan
from agentflow.model.plan import Step
from agentflow.model.workflow import Rule, Workflow
from agentflow.passes import compile_plan
from agentflow.passes.custom import is_gathered, script_faults, test_faults, tested_numbers
from agentflow.planning import prompt
from agentflow.planning.conversation import Conversation
from agentflow.planning.replies import ask_until_valid


class Script(Model):
    script: str = Field(max_length=MAX_SCRIPT)


def write_scripts(workflow: Workflow, catalog: Catalog, conversation: Conversation) -> Workflow:
    steps = []
    for rule, custom in workflow.custom_rules:
        if not custom.script:
            scripted = _with_script(rule, custom, workflow, conversation)
            steps.append(with_custom(rule, with_test(rule, scripted, workflow, conversation)))
    return compile_plan(workflow.plan.with_steps(*steps), workflow.inputs, catalog) if steps else workflow


def with_custom(rule: Rule, custom: Custom) -> Step:
    """The step, with a script and a test that a model has just written."""
    return rule.step.model_copy(
        update={"custom": custom.model_copy(update={"digest": custom.current_digest})}
    )


def _with_script(rule: Rule, custom: Custom, workflow: Workflow, conversation: Conversation) -> Custom:
    request = f"{describe_step(rule, custom, workflow)}\n\n{describe_language(custom)}"
    return ask_until_valid(
        conversation,
        "script",
        request,
        Script,
        lambda reply: checked_script(rule, custom, reply.script, conversation.model),
    )


def checked_script(rule: Rule, custom: Custom, script: str, author: str) -> Custom:
    # Without spaces at the ends of lines, YAML can show the script as a block.
    text = "".join(line.rstrip() + "\n" for line in script.strip().split("\n"))
    changed = custom.model_copy(update={"script": text, "author": author})
    _refuse(script_faults(rule.id, changed))
    return changed


def with_test(
    rule: Rule, custom: Custom, workflow: Workflow, conversation: Conversation, doubt: str = ""
) -> Custom:
    def checked(test: KnownAnswer) -> Custom:
        changed = custom.model_copy(update={"test": test, "test_params": rule.first_params})
        _refuse(test_faults(rule, changed))
        if gone := sorted(tested_numbers(custom) - tested_numbers(changed)):
            message = f"The test must still expect {', '.join(gone)}. Choose an input for which you can work that out."
            _refuse([Diagnostic("weakens-check", "expect", message)])
        return changed

    request = describe_step(rule, custom, workflow)
    if doubt and custom.test:
        request += (
            f"\n\n## Your earlier test\n\n{custom.test.model_dump_json()}\n\n## A doubt about it\n\n{doubt}"
        )
    return ask_until_valid(conversation, "test", request, KnownAnswer, checked)


def _refuse(faults: Iterable[Diagnostic]) -> None:
    if found := list(faults):
        raise InvalidPlan(found)


def describe_language(custom: Custom) -> str:
    libraries = ", ".join([*LANGUAGES[custom.language].libraries, *custom.packages])
    return f"## Language\n\n{custom.language.capitalize()}, with its standard library and {libraries}."


def describe_step(rule: Rule, custom: Custom, workflow: Workflow) -> str:
    params = [
        f"{name} = {json.dumps(rule.first_params[name], ensure_ascii=False)}: {param.doc}"
        for name, param in custom.params.items()
    ]
    outputs = [
        f"{name} ({output.kind}): {output.model_dump_json(exclude_defaults=True, exclude={'kind'})}"
        for name, output in custom.outputs.items()
    ]
    sections = {
        "The user's question, of which this step may be only a part": workflow.plan.question,
        "Purpose": custom.purpose,
        "Inputs": "\n".join(line for port in rule.inputs for line in _input(rule, port, workflow)),
        "Params": "\n".join(params),
        "Outputs": "\n".join(outputs),
    }
    return "\n\n".join(f"## {title}\n\n{text}" for title, text in sections.items() if text)


def _input(rule: Rule, port: str, workflow: Workflow) -> Iterator[str]:
    value = rule.inputs[port]
    maker = workflow.rule(value.step or "")
    source = (
        f", from an earlier step: {maker.tool.outputs[value.name].doc}"
        if maker and not maker.tool.glue
        else ""
    )
    count = (
        f"gathered, one file {value.scope}"
        if is_gathered(rule, port)
        else "one sample's" * (value.scope.axis != "all")
    )
    yield f"{port}: {' '.join(filter(None, [value.type.kind, value.type.format]))}{f' ({count})' * bool(count)}{source}"
    if value.table:
        yield from prompt.describe_table(value.table, workflow.plan.question)
