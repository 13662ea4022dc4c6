"""The base of all models, and the rule for names that end up in a Snakefile."""

import keyword
import re

from pydantic import BaseModel, ConfigDict

_NAME = re.compile(r"[a-z][a-z0-9_]{0,31}")


class Model(BaseModel):
    # Schemas are built on first use, so a command pays only for the models it touches.
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


def is_name(text: str) -> bool:
    """Whether the text is safe as a rule name, a folder name and a YAML key."""
    return bool(_NAME.fullmatch(text)) and "__" not in text and not keyword.iskeyword(text)
