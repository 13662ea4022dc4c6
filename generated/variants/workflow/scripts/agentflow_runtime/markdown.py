"""Markdown in which text from users, files and models stays text."""

import re
from collections.abc import Iterable, Sequence

_MARKUP = re.compile(
    r"[\\`*\[\]|~$]|<(?=[A-Za-z/!?])|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|^[#>]|^[+-](?= |-|$)"
)
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def escape(text: str) -> str:
    one_line = _CONTROL.sub("", " ".join(text.split()))
    return _MARKUP.sub(lambda match: "&lt;" if match[0] == "<" else "\\" + match[0], one_line)


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [[escape(cell) for cell in header], ["---"] * len(header)]
    lines += [[escape(cell) for cell in row] for row in rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {escape(item)}" for item in dict.fromkeys(items))
