"""Tools, recipes and environments, read from their folders. There is no registry to update."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from agentflow.catalog.includes import flatten
from agentflow.model.recipe import Recipe
from agentflow.model.tool import Environment, Output, Param, Port, Tool
from agentflow.settings import bundled


def load_yaml(path: Path) -> Any:
    """Read one of the catalog's own files."""
    return yaml.load(path.read_bytes(), Loader=yaml.CSafeLoader)


@dataclass(frozen=True)
class Catalog:
    tools: dict[str, Tool]
    recipes: dict[str, Recipe]

    def entry(self, name: str) -> Tool | Recipe | None:
        return self.tools.get(name) or self.recipes.get(name)

    def environment(self, name: str) -> Environment:
        text = bundled("envs", f"{name}.yaml").read_text(encoding="utf-8")
        return Environment(name=name, text=text, channels=yaml.load(text, yaml.CSafeLoader)["channels"])

    def params(self, entry: Tool | Recipe) -> dict[str, Param]:
        """A recipe offers its own parameters, its swaps, and those that its steps leave open."""
        if isinstance(entry, Tool):
            return entry.params
        params = {
            name: param
            for step in entry.steps
            if not needed_params(step.params)
            for name, param in self.tools[step.tool].params.items()
            if name not in step.params
        }
        for step in entry.steps:
            if others := entry.swaps.get(step.id):
                choices = [step.tool, *others]
                params[step.id] = Param(
                    type="choice", doc="The tool for this step.", choices=choices, default=step.tool
                )
        return params | entry.params

    def alternatives(self, tool: str) -> list[str]:
        """The tools that a recipe declares fit to take this one's place."""
        groups = (
            [step.tool, *recipe.swaps.get(step.id, [])]
            for recipe in self.recipes.values()
            for step in recipe.steps
        )
        return list(
            dict.fromkeys(name for group in groups if tool in group for name in group if name != tool)
        )

    def ports(self, entry: Tool | Recipe) -> list[Port]:
        any_inputs = [entry.any_inputs] if isinstance(entry, Tool) and entry.any_inputs else []
        return [*entry.inputs.values(), *any_inputs]

    def outputs(self, entry: Tool | Recipe) -> dict[str, Output]:
        """Of steps with outputs of the same name, a recipe offers the last."""
        return {name: output for tool in self.tools_of(entry) for name, output in tool.outputs.items()}

    def findings(self, entry: Tool | Recipe) -> dict[str, str]:
        return {name: doc for tool in self.tools_of(entry) for name, doc in tool.findings.items()}

    def tools_of(self, entry: Tool | Recipe) -> list[Tool]:
        if isinstance(entry, Tool):
            return [entry]
        return [self.tools[step.tool] for step in entry.steps if not needed_params(step.params)]


def needed_params(value: Any) -> set[str]:
    """The recipe's parameters that a step refers to as $name. Without them the step is left out."""
    if isinstance(value, dict | list):
        return set().union(*map(needed_params, value.values() if isinstance(value, dict) else value))
    return {value[1:]} if isinstance(value, str) and value[:1] == "$" and value[1:].isidentifier() else set()


def read_catalog(roots: Sequence[Path]) -> Catalog:
    tools = {
        path.parent.name: Tool(name=path.parent.name, folder=path.parent, **load_yaml(path))
        for root in roots
        for path in sorted(root.glob("tools/*/*/tool.yaml"))
    }
    recipes = {
        path.stem: Recipe(name=path.stem, **load_yaml(path))
        for root in roots
        for path in sorted(root.glob("recipes/*.yaml"))
    }
    whole = {name: flatten(recipe, recipes) for name, recipe in recipes.items()}
    # A recipe without steps only holds words for others to include.
    return Catalog(tools, {name: recipe for name, recipe in whole.items() if recipe.steps})


@cache
def load_catalog() -> Catalog:
    return read_catalog([bundled("rule_templates")])
