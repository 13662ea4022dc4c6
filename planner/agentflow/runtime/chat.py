"""A client for any OpenAI-compatible chat endpoint, with a bound on every wait."""

import json
import os
import re
import time
from dataclasses import dataclass
from typing import Any

from .deadline import within

Messages = list[dict[str, str]]
RETRIES = 2
LONGEST_PAUSE = 20
MAX_REPLY_TOKENS = 16_000
MAX_REPLY_CHARACTERS = 400_000
_QUOTA = re.compile(r"quota|credit|balance|billing|spend_limit|usage_limit", re.IGNORECASE)
_OVERFLOW = re.compile(r"context[ _](length|size|window)|too many tokens|prompt is too long", re.IGNORECASE)
_FORMAT = re.compile(r"response_?format|json_?schema|json_object|grammar|\$defs|\$ref", re.IGNORECASE)
_LARGER_CONTEXT = "Use a model or a server setting with a context of 16,000 tokens or more."


class ChatError(Exception):
    """The endpoint gave no usable reply."""


@dataclass(frozen=True)
class Reply:
    text: str
    prompt_tokens: int = 0
    completion_tokens: int = 0


class Endpoint:
    def __init__(self, model: str, timeout: float) -> None:
        import openai

        self.model, self._timeout = model, timeout
        self._key = os.environ.get("OPENAI_API_KEY", "")
        if not self._key and not os.environ.get("OPENAI_BASE_URL"):
            raise ChatError(
                f"The model {model} needs OPENAI_API_KEY, or OPENAI_BASE_URL for your own server."
            )
        # Local servers need no key, but the package insists on one. Retries are ours alone.
        self._client = openai.OpenAI(api_key=self._key or "none", timeout=timeout, max_retries=0)
        # Servers differ in what they accept; a refused option is dropped for all later calls.
        self._formats = ["json_schema", "json_object"]
        self._limits = ["max_completion_tokens", "max_tokens"]

    def complete(self, messages: Messages, schema: dict[str, Any]) -> Reply:
        import openai

        retries = 0
        while True:
            try:
                return self._reply(within(self._timeout, lambda: self._request(messages, schema)), messages)
            except (TimeoutError, openai.APITimeoutError) as error:
                raise ChatError(
                    f"{self.model} timed out: no reply within {self._timeout:g} s. "
                    "Raise AGENTFLOW_TIMEOUT if the model is slow."
                ) from error
            except openai.APIConnectionError as error:
                fault = (
                    f"The endpoint at {self._client.base_url.host} cannot be reached. Check OPENAI_BASE_URL."
                )
                pause, cause = 0.5, Exception(error)
            except openai.APIStatusError as error:
                said = self._scrub(error.response.text)
                if error.status_code in (400, 422) and self._drop_option(said):
                    continue
                self._raise_if_final(error.status_code, said)
                fault = f"The endpoint is busy, rate-limited or failing (HTTP {error.status_code}): {said}"
                stated = error.response.headers.get("retry-after", "")
                pause, cause = float(stated) if stated.isdecimal() else 1.0, error
            retries += 1
            if retries > RETRIES or pause > LONGEST_PAUSE:
                raise ChatError(fault) from cause
            time.sleep(pause * retries)

    def _request(self, messages: Messages, schema: dict[str, Any]) -> str:
        options: dict[str, Any] = {"messages": messages} | dict.fromkeys(self._limits[:1], MAX_REPLY_TOKENS)
        for kind in self._formats[:1]:
            details = {"json_schema": {"name": "reply", "schema": schema}} if kind == "json_schema" else {}
            options["response_format"] = {"type": kind, **details}
        return str(self._client.chat.completions.with_raw_response.create(model=self.model, **options).text)

    def _drop_option(self, said: str) -> bool:
        if self._limits and re.search(r"max_?(completion_?|output_?)?tokens|in the completion", said, re.I):
            # A limit that is too large for the model is refused under either name.
            self._limits = self._limits[1:] if str(MAX_REPLY_TOKENS) not in said else []
        elif self._formats and _FORMAT.search(said):
            self._formats = self._formats[1:]
        else:
            return False
        return True

    def _raise_if_final(self, status: int, said: str) -> None:
        if status in (401, 403) or re.search(r"api.?key.not.valid|invalid.api.?key", said, re.IGNORECASE):
            raise ChatError(f"The endpoint refused the API key (HTTP {status}). Check OPENAI_API_KEY.")
        if status == 402 or (status in (200, 400, 429) and _QUOTA.search(said)):
            raise ChatError(
                f"The account's quota or credit is spent. Top it up, or use another model. {said}"
            )
        if status == 413 or _OVERFLOW.search(said):
            raise ChatError(f"The prompt does not fit the context of {self.model}. {_LARGER_CONTEXT} {said}")
        if "content_filter" in said:
            raise ChatError(f"The endpoint's content filter refused the question: {said}")
        if status == 404:
            raise ChatError(
                f"The endpoint has no model {self.model}. Check the name and OPENAI_BASE_URL. {said}"
            )
        if status < 500 and status not in (408, 409, 429):
            raise ChatError(f"The endpoint answered with an error (HTTP {status}): {said}")

    def _reply(self, body: str, messages: Messages) -> Reply:
        if len(body) > MAX_REPLY_CHARACTERS:
            raise ChatError(f"The reply is longer than the limit of {MAX_REPLY_CHARACTERS:,} characters.")
        try:
            data = json.loads(body)
            choice = data["choices"][0]
            message, usage = dict(choice["message"]), dict(data.get("usage") or {})
        except (ValueError, LookupError, TypeError) as error:
            self._raise_if_final(200, self._scrub(body))
            raise AssertionError("a status of 200 is always final") from error
        if message.get("refusal") or choice.get("finish_reason") == "content_filter":
            raise ChatError(f"{self.model} refused to answer: {message.get('refusal') or 'content filter'}")
        if choice.get("finish_reason") == "length":
            raise ChatError(
                f"The reply of {self.model} was cut off (truncated) at its token limit. {_LARGER_CONTEXT}"
            )
        reply = Reply(
            str(message.get("content") or ""),
            usage.get("prompt_tokens") or 0,
            usage.get("completion_tokens") or 0,
        )
        # Some servers cut a prompt to their context in silence, and report exactly that many tokens.
        estimate = sum(len(item["content"]) for item in messages) / 4
        if reply.prompt_tokens in (2047, 2048, 4095, 4096) and estimate > 1.1 * reply.prompt_tokens:
            raise ChatError(f"The server cut the prompt to {reply.prompt_tokens} tokens. {_LARGER_CONTEXT}")
        return reply

    def _scrub(self, text: str) -> str:
        return " ".join((text.replace(self._key, "***") if len(self._key) > 7 else text).split())[:400]
