"""The exchanges with a model while planning: sent or replayed, counted, and saved."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from agentflow.model.errors import AgentflowError, UsageError
from agentflow.runtime.chat import ChatError, Endpoint, Messages, Reply

EXCHANGES = ".agentflow/exchanges"


@dataclass
class Usage:
    calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0


@dataclass
class Conversation:
    model: str
    timeout: float
    replay: Path | None = None
    usage: Usage = field(default_factory=Usage)
    _endpoint: Endpoint | None = None
    _requests: list[str] = field(default_factory=list)
    _replies: list[str] = field(default_factory=list)

    def ask(self, messages: Messages, schema: dict[str, Any]) -> str:
        request = {"model": self.model, "messages": messages, "schema": schema}
        self._requests.append(json.dumps(request, indent=1, ensure_ascii=False))
        try:
            if self.replay:
                reply = Reply(self._replayed(self.replay))
            else:
                self._endpoint = self._endpoint or Endpoint(self.model, self.timeout)
                reply = self._endpoint.complete(messages, schema)
        except ChatError as error:
            raise AgentflowError(f"{error}\nNo plan was made. To plan without a model, add --planner local.") from error
        self.usage.calls += 1
        self.usage.prompt_tokens += reply.prompt_tokens
        self.usage.completion_tokens += reply.completion_tokens
        self._replies.append(reply.text)
        return reply.text

    def _replayed(self, folder: Path) -> str:
        saved = sorted(_numbered(folder, "reply.txt") or _numbered(folder / EXCHANGES, "reply.txt"))
        if not saved:
            raise UsageError(f"--replay: {folder} holds no saved replies (1.reply.txt, 2.reply.txt and so on).")
        if len(self._replies) == len(saved):
            raise ChatError(f"All {len(saved)} replies in {folder} are used, and none gave a valid plan.")
        return saved[len(self._replies)][1].read_text(encoding="utf-8")

    def save(self, project: Path) -> None:
        """The latest exchanges lie in the folder itself; those of earlier plans move into numbered folders."""
        folder = project / EXCHANGES
        files = {f"{n}.request.json": text for n, text in enumerate(self._requests, 1)}
        files |= {f"{n}.reply.txt": text for n, text in enumerate(self._replies, 1)}
        earlier = [path for kind in ("request.json", "reply.txt") for _, path in _numbered(folder, kind)]
        if not files or files == {path.name: path.read_text(encoding="utf-8") for path in earlier}:
            return
        folder.mkdir(parents=True, exist_ok=True)
        archive = folder / f"earlier-{len(list(folder.glob('earlier-*'))) + 1}"
        for path in earlier:
            archive.mkdir(exist_ok=True)
            path.rename(archive / path.name)
        for name, text in files.items():
            (folder / name).write_text(text, encoding="utf-8", errors="replace")


def _numbered(folder: Path, kind: str) -> list[tuple[int, Path]]:
    return [(int(match[1]), path) for path in folder.glob(f"*.{kind}") if (match := re.match(r"(\d+)\.", path.name))]
