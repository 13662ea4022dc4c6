"""Ask a model for JSON, check the reply, and send it back with its faults a bounded number of times."""

import json
import re
from collections.abc import Callable
from typing import Any, TypeVar

from pydantic import ValidationError

from agentflow.model.base import Model
from agentflow.model.errors import AgentflowError, Diagnostic, InvalidPlan
from agentflow.model.plan import diagnostics_of
from agentflow.planning.conversation import Conversation
from agentflow.planning.prompt import instructions

CORRECTIONS = 3
M = TypeVar("M", bound=Model)
T = TypeVar("T")


def ask_until_valid(
    conversation: Conversation, task: str, request: str, form: type[M], check: Callable[[M], T]
) -> T:
    """`task` names the instructions, and what is wanted. `check` raises InvalidPlan, or gives the result."""
    messages = [{"role": "system", "content": instructions(task)}, {"role": "user", "content": request}]
    replies: list[str] = []
    while True:
        reply = conversation.ask(messages, reply_schema(form))
        try:
            return check(parse_reply(reply, form))
        except InvalidPlan as error:
            # Faults in the data quote its cells, and are not the model's to mend.
            if in_data := [fault for fault in error.diagnostics if fault.code == "bad-input"]:
                raise InvalidPlan(in_data, "The input is refused") from error
            if len(replies) == CORRECTIONS or (reply.strip() and reply in replies):
                raise _gave_up(error, task, len(replies) + 1, conversation.model) from error
            replies.append(reply)
            faults = "\n".join(f"- {fault}" for fault in error.diagnostics[:30])
            messages = [
                *messages[:2],
                {"role": "assistant", "content": reply or "(empty)"},
                {"role": "user", "content": instructions("correct").format(faults=faults)},
            ]


def _gave_up(error: InvalidPlan, task: str, tries: int, model: str) -> AgentflowError:
    advice = "Try a more capable model" + (", or --planner local." if task == "plan" else ".")
    if error.diagnostics[0].code == "not-json":
        return AgentflowError(
            f"{model} gave no usable reply in {tries} tries: {error.diagnostics[0].message} {advice}"
        )
    return InvalidPlan(
        error.diagnostics, f"{model} gave no valid {task} in {tries} tries. {advice} The last one's faults"
    )


def reply_schema(model: type[Model]) -> dict[str, Any]:
    """Only the keywords that every server's grammar takes, which also saves tokens."""

    def trimmed(node: Any, is_names: bool = False) -> Any:
        if isinstance(node, list):
            return [trimmed(item) for item in node]
        if not isinstance(node, dict):
            return node
        dropped = () if is_names else ("title", "description", "default")
        return {
            key: trimmed(value, key in ("properties", "$defs"))
            for key, value in node.items()
            if key not in dropped
        }

    return dict(trimmed(model.model_json_schema()))


def parse_reply(reply: str, model: type[M]) -> M:
    """The first JSON object in the reply, whatever reasoning or fences surround it."""
    text = re.sub(r"(?s)\A.*</think(ing)?>", "", reply)
    fenced = re.search(r"```(?:json)?\s*(?=\{)", text)
    try:
        data, _ = json.JSONDecoder().raw_decode(
            text, fenced.end() if fenced and text.lstrip()[:1] != "{" else text.index("{")
        )
        json.dumps(data, ensure_ascii=False).encode()
        return model.model_validate(_without_nulls(data))
    except ValidationError as error:
        raise InvalidPlan(diagnostics_of(error)) from error
    except (ValueError, RecursionError) as error:
        fault = f"The reply is not a JSON object ({error})." if text.strip() else "The reply is empty."
        raise InvalidPlan([Diagnostic("not-json", "reply", fault)]) from error


def _without_nulls(node: Any) -> Any:
    if isinstance(node, dict):
        return {key: _without_nulls(value) for key, value in node.items() if value is not None}
    return [_without_nulls(item) for item in node] if isinstance(node, list) else node
