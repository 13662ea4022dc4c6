"""The exchanges with a model: sent or replayed, counted, and saved."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from agentflow.model.errors import AgentflowError, UsageError
from agentflow.runtime.chat import ChatError, Endpoint, Messages, Reply

EXCHANGES = ".agentflow/exchanges"
REPAIR_FOLDER = "repair"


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
    # A project whose saved reply serves again if the request is the same, as when a plan has been approved.
    resumed: Path | None = None
    is_repair: bool = False
    usage: Usage = field(default_factory=Usage)
    _endpoint: Endpoint | None = None
    _saved: list[str] | None = None
    _requests: list[str] = field(default_factory=list)
    _replies: list[str] = field(default_factory=list)

    def ask(self, messages: Messages, schema: dict[str, Any], is_reranking: bool = False) -> str:
        if self.replay and not self._skip_to(self.replay, is_reranking):
            return ""
        request = {"model": self.model, "messages": messages, "schema": schema}
        self._requests.append(json.dumps(request, indent=1, ensure_ascii=False))
        try:
            if self.replay:
                reply = Reply(self._replayed())
            elif earlier := self._earlier_reply():
                reply = Reply(earlier)
            else:
                self._endpoint = self._endpoint or Endpoint(self.model, self.timeout)
                reply = self._endpoint.complete(messages, schema)
        except ChatError as error:
            advice = "\nNo plan was made. To plan without a model, add --planner local." * (
                not self.is_repair
            )
            raise AgentflowError(f"{error}{advice}") from error
        self.usage.calls += 1
        self.usage.prompt_tokens += reply.prompt_tokens
        self.usage.completion_tokens += reply.completion_tokens
        self._replies.append(reply.text)
        return reply.text

    def _earlier_reply(self) -> str | None:
        saved = f"{self.resumed}/{EXCHANGES}/{len(self._requests)}"
        request, reply = Path(f"{saved}.request.json"), Path(f"{saved}.reply.txt")
        is_same = (
            self.resumed and reply.exists() and request.read_text(encoding="utf-8") == self._requests[-1]
        )
        return reply.read_text(encoding="utf-8") if is_same else None

    def _skip_to(self, folder: Path, is_reranking: bool) -> bool:
        """Whether a question needs reranking can differ from when its replies were saved."""
        if self._saved is None:
            paths = sorted(_numbered(folder, "reply.txt") or _numbered(folder / EXCHANGES, "reply.txt"))
            if not paths:
                raise UsageError(
                    f"--replay: {folder} holds no saved replies (1.reply.txt, 2.reply.txt and so on)."
                )
            self._saved = [path.read_text(encoding="utf-8") for _, path in paths]
        has_reranking = any(re.search(r'\{\s*"names"\s*:', reply) for reply in self._saved[:1])
        if has_reranking and not is_reranking:
            self._saved.pop(0)
        return has_reranking or not is_reranking

    def _replayed(self) -> str:
        if not self._saved:
            raise ChatError(f"All replies in {self.replay} are used, and none was valid.")
        return self._saved.pop(0)

    def save(self, project: Path) -> None:
        """Repairs add to those of their plan. A new plan moves all earlier exchanges into a numbered folder."""
        folder = project / EXCHANGES / (REPAIR_FOLDER * self.is_repair)
        first = 1 + len(_numbered(folder, "reply.txt")) * self.is_repair
        files = {f"{n}.request.json": text for n, text in enumerate(self._requests, first)}
        files |= {f"{n}.reply.txt": text for n, text in enumerate(self._replies, first)}
        self._requests, self._replies = [], []
        earlier = [path for kind in ("request.json", "reply.txt") for _, path in _numbered(folder, kind)]
        if not files or files == {path.name: path.read_text(encoding="utf-8") for path in earlier}:
            return
        folder.mkdir(parents=True, exist_ok=True)
        archive = folder / f"earlier-{len(list(folder.glob('earlier-*'))) + 1}"
        for path in [] if self.is_repair else [*earlier, *folder.glob(REPAIR_FOLDER)]:
            archive.mkdir(exist_ok=True)
            path.rename(archive / path.name)
        for name, text in files.items():
            (folder / name).write_text(text, encoding="utf-8", errors="replace")


def saved_repairs(replay: Path) -> Path | None:
    folders = (replay / REPAIR_FOLDER, replay / EXCHANGES / REPAIR_FOLDER)
    return next((folder for folder in folders if _numbered(folder, "reply.txt")), None)


def _numbered(folder: Path, kind: str) -> list[tuple[int, Path]]:
    return [
        (int(match[1]), path)
        for path in folder.glob(f"*.{kind}")
        if (match := re.match(r"(\d+)\.", path.name))
    ]
