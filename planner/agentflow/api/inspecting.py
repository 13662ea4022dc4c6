"""tools and doctor: what agentflow offers, and what this machine has."""

from agentflow.catalog import load_catalog
from agentflow.execution.doctor import Check, examine
from agentflow.model.errors import UsageError, suggest
from agentflow.model.recipe import Recipe
from agentflow.model.tool import Tool
from agentflow.planning.prompt import describe_entry
from agentflow.settings import load_settings


def tools(name: str | None = None) -> list[dict[str, str]]:
    """The catalog's recipes and tools, or one of them, each with its inputs, parameters and outputs."""
    catalog = load_catalog()
    entries: dict[str, Tool | Recipe] = {**catalog.recipes, **catalog.tools}
    if name and name not in entries:
        raise UsageError(f"There is no tool or recipe {name!r}. {suggest(name, entries)}")
    return [
        {
            "name": entry.name,
            "kind": "tool" if isinstance(entry, Tool) else "recipe",
            "summary": entry.summary,
            "interface": describe_entry(entry, catalog, {}).partition("\n")[2],
        }
        for entry in ([entries[name]] if name else entries.values())
    ]


def doctor() -> list[Check]:
    """What this machine has and lacks, and how to get it."""
    return examine(load_catalog(), load_settings())
