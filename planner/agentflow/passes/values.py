"""Convert a parameter's value to its declared type. Text from YAML and --set is converted too."""

import math
import re
from typing import Any

from agentflow.model.errors import suggest
from agentflow.model.tool import Param

MAX_TEXT = 20_000
LISTS = ("columns", "levels", "numbers")
MAPPINGS = ("texts", "scales", "baselines", "labels")


class BadValue(Exception):
    def __init__(self, message: str, hint: str = "", code: str = "bad-value") -> None:
        super().__init__(message)
        self.hint, self.code = hint, code


def empty(param: Param) -> Any:
    return [] if param.type in LISTS else {} if param.type in MAPPINGS else None


def convert(value: Any, param: Param) -> Any:
    if value is None or value == "":
        return empty(param) if param.default is None else param.default
    if param.type in ("number", "integer"):
        return _number(value, param)
    if param.type == "boolean":
        words = {"true": True, "yes": True, "false": False, "no": False}
        return words[_choice(_text(value).lower(), list(words))]
    if param.type == "choice":
        return _choice(_text(value), param.choices)
    if param.type in LISTS:
        items = [item.strip() for item in value.split(",")] if isinstance(value, str) else value
        items = items if isinstance(items, list) else [items]
        return list(
            dict.fromkeys(_number(item, param) if param.type == "numbers" else _text(item) for item in items)
        )
    if param.type == "labels":
        return {column: _mapping(words) for column, words in _pairs(value)}
    if param.type == "scales":
        return {column: _choice(scale, ["number", "category"]) for column, scale in _mapping(value).items()}
    if param.type in MAPPINGS:
        return _mapping(value)
    text = _text(value)
    if param.pattern and not re.fullmatch(param.pattern, text):
        raise BadValue(f"{text!r} does not have the form asked for.", param.doc)
    return text


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, str | int | float):
        raise BadValue("A single value is needed here.")
    text = str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)
    if len(text) > MAX_TEXT or re.search("[\0\ud800-\udfff]", text):
        raise BadValue(f"The text is longer than {MAX_TEXT:,} characters, or is not valid Unicode.")
    return text


def _choice(text: str, choices: list[str]) -> str:
    if text not in choices:
        raise BadValue(f"{text!r} is not a choice.", suggest("", choices))
    return text


def _number(value: Any, param: Param) -> float:
    text = _text(value)
    try:
        number = float(text[:-1]) / 100 if text.endswith("%") and (param.max or 2) <= 1 else float(text)
    except ValueError:
        number = math.nan
    if not math.isfinite(number) or (param.type == "integer" and not number.is_integer()):
        raise BadValue(f"{text!r} is not {'a whole number' if param.type == 'integer' else 'a number'}.")
    low = -math.inf if param.min is None else param.min
    high = 1e15 if param.max is None else param.max
    if not low <= number <= high:
        limits = f"at least {low:g}" if param.max is None else f"from {low:g} to {high:g}"
        raise BadValue(f"{text} is out of range.", f"It must be {limits}.", "out-of-range")
    return int(number) if number.is_integer() else number


def _pairs(value: Any) -> list[tuple[str, Any]]:
    if not isinstance(value, dict):
        raise BadValue("A mapping of names to values is needed here.")
    return [(_text(key), item) for key, item in value.items()]


def _mapping(value: Any) -> dict[str, str]:
    return {key: _text(item) for key, item in _pairs(value)}
