import json
import os
import socket
import subprocess
import urllib.request
from pathlib import Path

import pytest

import agentflow
from agentflow.planning.llm import Proposal, Shortlist
from agentflow.planning.replies import reply_schema
from agentflow.runtime import chat
from endpoint import DRIP, KEY, error, reply
from helpers import cli, files_of, need, settings_of, wait_until
from make_data import MAKERS
from simulate import write, write_reads


def proposal(**params):
    values = {"measures": ["systolic"], "group": "arm", "baseline": "placebo"} | params
    step = {
        "id": "fit",
        "tool": "two_group_test",
        "inputs": {"table": "pressure"},
        "params": values,
        "by": None,
    }
    return {"steps": [step], "answers": [{"request": "the test", "by": ["fit.test"]}]}


@pytest.fixture
def plan(example, endpoint):
    question = example("two-groups")

    def plan(*replies, **options):
        endpoint.queue[:] = replies
        return agentflow.plan(question, **{"output": question.parent / "out"} | options)

    plan.question = question
    return plan


@pytest.mark.fault("model-reply")
def test_a_refused_plan_goes_back_with_its_faults(plan, endpoint):
    fenced = f"<think>{{no}}</think>Here:\n```json\n{json.dumps(proposal())}\n```"
    planned = plan(reply(proposal(group="arms", alpha=5)), reply(""), reply(fenced))
    assert settings_of(planned)["group"] == "arm"
    assert (planned.usage.calls, planned.usage.prompt_tokens, planned.usage.completion_tokens) == (3, 300, 30)
    correction = endpoint.requests[1]["messages"][-1]["content"]
    assert "unknown-column" in correction and "out-of-range" in correction


@pytest.mark.fault("model-reply")
def test_corrections_are_bounded_and_a_repeat_ends_them(plan, endpoint):
    with pytest.raises(agentflow.InvalidPlan, match="in 4 tries"):
        plan(*(reply(proposal(group=f"wrong{n}")) for n in range(9)))
    with pytest.raises(agentflow.InvalidPlan, match="in 2 tries"):
        plan(reply(proposal(group="wrong")))
    assert len(endpoint.requests) == 6


FAILURES = {
    "refused the API key": (error(401, f"Incorrect API key provided: {KEY}"), 1),
    "quota": (error(429, "You exceeded it", type="insufficient_quota"), 1),
    "credit is spent": (error(402, "Insufficient Balance"), 1),
    "does not fit the context": (error(400, "too long", code="context_length_exceeded"), 1),
    "no model mock": (error(404, "unknown"), 1),
    "HTTP 400": ((400, [{"error": "odd"}]), 1),
    "HTTP 200": (error(200, "upstream broke"), 1),
    "HTTP 503": (error(503, f"overloaded for {KEY}"), 3),
    "cut off": (reply('{"steps": [', "length"), 1),
    "refused to answer": (reply(None, refusal="No."), 1),
    "reply is empty": (reply(None), 4),
    "not a JSON object": (reply("I would run a t-test."), 2),
    "timed out": (DRIP, 1),
}


@pytest.mark.parametrize("message", FAILURES)
def test_a_failing_endpoint_ends_in_a_clear_error_and_no_plan(plan, endpoint, monkeypatch, message):
    monkeypatch.setenv("AGENTFLOW_TIMEOUT", "1" if message == "timed out" else "30")
    response, requests = FAILURES[message]
    with pytest.raises(agentflow.AgentflowError, match=message) as failed:
        plan(response)
    assert (failed.value.exit_code, len(endpoint.requests)) == (1, requests)
    assert KEY not in str(failed.value)
    assert not (plan.question.parent / "out/workflow").exists()


def test_options_that_a_server_refuses_are_dropped(plan, endpoint):
    refusals = [
        error(400, "Unknown field max_completion_tokens"),
        *[error(400, "This response_format type is unavailable")] * 2,
    ]
    plan(*refusals, error(429, "slow down"), reply(proposal()))
    formats = [request.get("response_format", {}).get("type") for request in endpoint.requests]
    assert formats == ["json_schema", "json_schema", "json_object", None, None]
    assert "max_tokens" in endpoint.requests[-1]


def test_the_model_may_ask_and_the_answer_is_enforced(plan):
    with pytest.raises(agentflow.DecisionNeeded, match="--set baseline=drug"):
        plan(reply({"ask": [{"name": "baseline", "question": "Which?", "choices": ["drug", "placebo"]}]}))
    assert settings_of(plan(reply(proposal()), set={"baseline": "drug"}))["baseline"] == "drug"


def test_a_question_beyond_the_catalog_is_refused(plan):
    with pytest.raises(agentflow.Refused, match="no such tool"):
        plan(reply({"steps": [], "answers": [{"request": "a tree", "why_not": "no such tool"}]}))


@pytest.mark.twin("model-reply")
def test_a_replay_gives_the_same_bytes_without_a_call(plan, endpoint):
    first = plan(reply(proposal(group="x")), reply(proposal())).project
    second = plan(output=first.with_name("again"), replay=first).project
    assert files_of(first, skip=()) == files_of(second, skip=())
    assert len(endpoint.requests) == 2
    assert not any(KEY.encode() in data for data in files_of(first, skip=()).values())


def test_no_data_row_reaches_the_model(plan, endpoint):
    rows = "".join(
        f"Quixote{n // 2},MRN77{n},{['drug', 'placebo'][n % 2]},{7310.25 + n},{'<9.876' if n == 3 else n + 0.5}\n"
        for n in range(20)
    )
    write(plan.question.parent / "data/pressure.csv", "name,mrn,arm,systolic,crp\n" + rows)
    with pytest.raises(agentflow.InvalidPlan, match=r"<9\.876"):
        plan(reply(proposal(group="name", baseline="Quixote")), reply(proposal(measures=["crp"])))
    sent = json.dumps(endpoint.requests)
    assert "placebo" in sent and "AAA999" in sent
    assert not any(secret in sent for secret in ("Quixote1", "MRN77", "731", "9.876"))


def test_an_unsure_ranking_costs_one_more_call_and_no_translation(plan, endpoint, monkeypatch):
    monkeypatch.setattr("agentflow.planning.llm.SHOWN_ENTRIES", 1)
    plan.question.write_text("请比较 data/pressure.csv 中两组的收缩压。")
    planned = plan(reply({"names": ["two_group_test"]}), reply(proposal()))
    request = endpoint.requests[1]["messages"][1]["content"]
    assert planned.usage.calls == 2 and "收缩压" in request
    assert "### two_group_test" in request and "### cox" not in request
    monkeypatch.setattr("agentflow.planning.llm.SHOWN_ENTRIES", 9)
    assert plan(output=planned.project.with_name("again"), replay=planned.project).usage.calls == 1


def first_request(question, endpoint):
    endpoint.requests.clear()
    endpoint.queue[:] = [reply({"ask": [{"name": "x", "question": "?"}]})]
    with pytest.raises(agentflow.DecisionNeeded):
        agentflow.plan(question, output=question.parent / "out")
    assert len(endpoint.requests) == 1
    return json.dumps(endpoint.requests[0])


@pytest.mark.parametrize("name", MAKERS)
def test_a_typical_prompt_is_small(example, endpoint, name):
    # Three characters a token is on the safe side for this text.
    assert len(first_request(example(name), endpoint)) / 3 < 6000


def test_the_prompt_does_not_grow_with_the_cohort(example, endpoint):
    question = example("variants")
    before = first_request(question, endpoint)
    for number in range(200):
        write_reads(question.parent / f"data/reads/person{number}", ["ACGT"])
    assert len(first_request(question, endpoint)) < len(before) + 100


def test_each_role_can_have_its_own_model(plan, endpoint, monkeypatch, tmp_path):
    write(
        tmp_path / "home/config/config.yaml",
        "model: general\nmodels: {planning: planner, screening: cheap}\n",
    )
    monkeypatch.setenv("AGENTFLOW_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("AGENTFLOW_MODEL")
    plan(reply(proposal()))
    settings = agentflow.settings.load_settings()
    assert [endpoint.requests[0]["model"], settings.model_for("repair"), settings.model_for("screening")] == [
        "planner",
        "general",
        "cheap",
    ]


def test_a_key_without_a_model_gets_a_hint_and_no_call(plan, endpoint, monkeypatch):
    monkeypatch.delenv("AGENTFLOW_MODEL")
    planned = plan()
    assert "AGENTFLOW_MODEL" in planned.notes[0] and not endpoint.requests
    with pytest.raises(agentflow.UsageError, match="needs a model"):
        plan(planner="llm")


@pytest.mark.slow
def test_the_wire_protocol_with_a_real_server(example, monkeypatch):
    need("llama-server")
    if not Path(model := os.environ.get("AGENTFLOW_TEST_GGUF", "")).is_file():
        pytest.skip("needs AGENTFLOW_TEST_GGUF, a small model for llama-server")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [
        "llama-server",
        "-m",
        model,
        "--host",
        "127.0.0.1",
        "--port",
        str(port),
        "-c",
        "1024",
        "-np",
        "1",
        "-t",
        "2",
        "--temp",
        "0",
        "--no-webui",
    ]
    server = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    def is_up():
        try:
            return urllib.request.urlopen(f"http://127.0.0.1:{port}/health", timeout=5).status == 200
        except OSError:
            return False

    try:
        wait_until(is_up)
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{port}/v1")
        monkeypatch.setattr(chat, "MAX_REPLY_TOKENS", 150)
        client = chat.Endpoint("smol", timeout=240)
        answer = client.complete(
            [{"role": "user", "content": 'Reply with this JSON: {"names": ["Paris"]}'}],
            reply_schema(Shortlist),
        )
        assert Shortlist.model_validate_json(answer.text).names and answer.prompt_tokens > 0
        # Only a server that made a grammar of the plan's schema answers prose with a plan.
        answer = client.complete(
            [{"role": "user", "content": 'Repeat exactly: {"assumptions": ["none"]}'}], reply_schema(Proposal)
        )
        assert Proposal.model_validate_json(answer.text)
        monkeypatch.setattr(chat, "MAX_REPLY_TOKENS", 3)
        with pytest.raises(chat.ChatError, match="cut off"):
            client.complete([{"role": "user", "content": "List ten cities."}], reply_schema(Shortlist))
        question = example("two-groups")
        assert (
            "does not fit the context"
            in cli("plan", question, "--model", "smol", "-o", question.parent / "out", expect=1).stderr
        )
    finally:
        server.kill()
        server.wait()
