"""plan.yaml and the files under config/, with their schemas. All of the user's text ends up here."""

import io
import textwrap
from collections.abc import Iterator
from typing import Any

import yaml

from agentflow.model.facts import Sheet
from agentflow.model.plan import Plan
from agentflow.model.tool import Param
from agentflow.model.workflow import Rule, Workflow
from agentflow.runtime.tsv import write_tsv

_SCHEMA_VERSION = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
_SCALAR = {"type": ["string", "number"]}


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def represent_str(self, data: str) -> yaml.ScalarNode:
        # YAML counts these as line breaks, and would fold them outside double quotes.
        odd = any(character in data for character in "\x85\u2028\u2029")
        return self.represent_scalar(
            "tag:yaml.org,2002:str", data, '"' if odd else "|" if "\n" in data else None
        )


_Dumper.add_representer(str, _Dumper.represent_str)


def dump(data: Any) -> str:
    return yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=100)


def plan_text(plan: Plan) -> str:
    heading = "# What this project was made from. After a change, run: agentflow compile plan.yaml\n"
    return heading + dump({"format": plan.format} | plan.model_dump(exclude_defaults=True))


def _comment(text: str, indent: int = 0) -> Iterator[str]:
    printable = "".join(character if character.isprintable() else " " for character in text)
    for line in textwrap.wrap(printable, 96 - indent):
        yield f"{' ' * indent}# {line}\n"


def _entry(name: str, value: Any, indent: int = 0) -> str:
    return "".join(" " * indent + line if line != "\n" else line for line in io.StringIO(dump({name: value})))


def config_text(workflow: Workflow, data_dirs: list[str], limits: dict[str, float]) -> str:
    parts = [
        *_comment("Change a value and run snakemake again: only the steps that it affects are redone."),
        "\n",
        *_comment("The folder that all input paths start from. The first one that exists is used."),
        _entry("data_dir", data_dirs),
        "\n",
        _entry("inputs", {name: item.listed_as for name, item in workflow.inputs.items() if not item.sheet}),
    ]
    if workflow.sheet:
        parts += [
            "\n",
            *_comment("The columns of samples.tsv that form groups, and that name each case's control."),
        ]
        parts.append(_entry("samples", {"group_by": workflow.group_by, "control_by": workflow.control_by}))
    parts.append("\nlimits:\n")
    for name, (default, doc) in _limits(workflow).items():
        value = float(limits.get(name, default))
        parts += [*_comment(doc, 2), _entry(name, int(value) if value.is_integer() else value, 2)]
    with_settings = [rule for rule in workflow.rules if rule.params or rule.each]
    parts.append("\nsteps:" if with_settings else "\nsteps: {}\n")
    for rule in with_settings:
        parts += ["\n", *_comment(rule.tool.summary, 2), _entry(rule.id, None, 2).replace(": null\n", ":\n")]
        for name, value in rule.params.items():
            parts += [*_comment(describe(rule.tool.params[name]), 4), _entry(name, value, 4)]
        if rule.each:
            parts += [
                *_comment("The step runs once for each item, with these values.", 4),
                _entry("each", rule.each, 4),
            ]
    return "".join(parts)


def _limits(workflow: Workflow) -> dict[str, tuple[int, str]]:
    of_scripts = {
        "script_cpu_minutes": (30, "A custom script is ended when it has used this much CPU time,"),
        "script_mem_mb": (8000, "or holds this much memory,"),
        "script_processes": (64, "or has this many processes."),
    }
    idle = 10, "A job that uses no CPU, does no I/O and prints nothing for this long is ended."
    return {"idle_minutes": idle} | (of_scripts if workflow.custom_rules else {})


def describe(param: Param) -> str:
    return f"{param.doc} One of: {', '.join(param.choices)}." if param.choices else param.doc


def samples_text(sheet: Sheet) -> str:
    text = io.StringIO()
    write_tsv(text, list(sheet.rows[0]), (row.values() for row in sheet.rows))
    return text.getvalue()


def _object(properties: dict[str, Any]) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def _param_schema(param: Param) -> dict[str, Any]:
    limits = {"minimum": param.min, "maximum": param.max, "pattern": param.pattern and f"^({param.pattern})$"}
    schemas: dict[str, dict[str, Any]] = {
        "number": {"type": ["number"]},
        "numbers": {"type": "array", "items": {"type": "number"}},
        "integer": {"type": ["integer"]},
        "boolean": {"type": ["boolean"]},
        "choice": {"enum": param.choices + ([] if param.required or param.default else [None])},
        "level": _SCALAR,
        "columns": {"type": "array", "items": {"type": "string"}, "minItems": int(param.required)},
        "levels": {"type": "array", "items": _SCALAR, "minItems": int(param.required)},
        "texts": {"type": "object", "additionalProperties": _SCALAR},
        "baselines": {"type": "object", "additionalProperties": _SCALAR},
        "scales": {"type": "object", "additionalProperties": {"enum": ["number", "category"]}},
        "labels": {"type": "object", "additionalProperties": {"type": "object"}},
    }
    schema = dict(schemas.get(param.type, {"type": ["string"]}))
    if isinstance(types := schema.get("type"), list):
        types = types if param.required or param.default is not None else [*types, "null"]
        schema["type"] = types if len(types) > 1 else types[0]
    return schema | {key: value for key, value in limits.items() if value is not None}


def _step_schema(rule: Rule) -> dict[str, Any]:
    properties = {name: _param_schema(rule.tool.params[name]) for name in rule.params}
    if rule.each:
        item = _object(
            {name: _param_schema(rule.tool.params[name]) for name in next(iter(rule.each.values()))}
        )
        names = {"pattern": "^[A-Za-z0-9][A-Za-z0-9_-]*$"}
        properties["each"] = {
            "type": "object",
            "minProperties": 1,
            "propertyNames": names,
            "additionalProperties": item,
        }
    return _object(properties)


def config_schema(workflow: Workflow) -> str:
    properties = {
        "data_dir": {"type": ["array", "string"], "items": {"type": "string"}, "minItems": 1},
        "inputs": _object(
            {name: {"type": "string"} for name, item in workflow.inputs.items() if not item.sheet}
        ),
        "limits": _object({name: {"type": "number", "exclusiveMinimum": 0} for name in _limits(workflow)}),
        "steps": _object(
            {rule.id: _step_schema(rule) for rule in workflow.rules if rule.params or rule.each}
        ),
    }
    if workflow.sheet:
        columns = {"group_by": workflow.group_by, "control_by": workflow.control_by}
        properties["samples"] = _object(
            {key: {"type": "string" if used else "null"} for key, used in columns.items()}
        )
    return dump(_SCHEMA_VERSION | _object(properties))


def samples_schema(workflow: Workflow) -> str:
    assert workflow.sheet
    filled = ["sample", workflow.sheet.file_columns[0]]
    row = {"type": "object", "properties": {name: {"minLength": 1} for name in filled}, "required": filled}
    return dump(_SCHEMA_VERSION | {"type": "object", "properties": {"rows": {"type": "array", "items": row}}})
