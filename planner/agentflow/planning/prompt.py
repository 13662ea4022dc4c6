"""What a model is told: the question, facts about the files, and the chosen manifests. Never data rows."""

import json
import re
from collections.abc import Iterator, Mapping

from agentflow.catalog import Catalog
from agentflow.inputs.discover import Question
from agentflow.inputs.profile import mask
from agentflow.model.facts import SAMPLES, Column, Input, TableFacts
from agentflow.model.tool import Output, Param, Port, Tool
from agentflow.planning.reranker import Entry
from agentflow.settings import bundled

SHOWN_COLUMNS = 40
_TYPE_WORDS = {
    "columns": "[column]",
    "levels": "[level]",
    "numbers": "[number]",
    "texts": "{name: text}",
    "scales": "{column: number|category}",
    "baselines": "{column: level}",
    "labels": "{column: {code: word}}",
}


def instructions(name: str) -> str:
    return bundled("rule_templates", "prompts", f"{name}.md").read_text(encoding="utf-8")


def planning_request(
    question: Question, entries: list[Entry], catalog: Catalog, overrides: Mapping[str, str]
) -> str:
    described: dict[str, str] = {}
    parts = ["## Catalog", *(describe_entry(entry, catalog, described) for entry in entries)]
    parts += [instructions("custom").strip(), "## Inputs", describe_inputs(question.inputs, question.text)]
    if overrides:
        parts += [
            "## Decided by the user",
            "\n".join(f"{name} = {_quote(value)}" for name, value in overrides.items()),
        ]
    return "\n\n".join([*parts, "## Question", question.text])


def _quote(text: object) -> str:
    return json.dumps(text, ensure_ascii=False)


def describe_entry(entry: Entry, catalog: Catalog, described: dict[str, str]) -> str:
    """`described` remembers the lines already shown, so that shared ones are spelled out once."""
    kind = "tool" if isinstance(entry, Tool) else "recipe"
    ports = [_port(name, port) for name, port in entry.inputs.items()]
    if isinstance(entry, Tool) and entry.any_inputs:
        ports.append(_port("<any names>", entry.any_inputs))
    outputs = {
        name: output
        for name, output in catalog.outputs(entry).items()
        if kind == "tool" or _is_result(output)
    }
    sections = {
        "param": {name: _param(param) for name, param in catalog.params(entry).items()},
        "output": {name: _output(output) for name, output in outputs.items()},
        "finding": catalog.findings(entry),
    }
    lines = [f"### {entry.name} ({kind}): {entry.summary}", f"inputs: {'; '.join(ports)}"]
    for section, items in sections.items():
        repeated: dict[str, list[str]] = {}
        for name, text in items.items():
            line = f"{section} {name}: {text}"
            if (first := described.setdefault(line, entry.name)) == entry.name:
                lines.append(line)
            else:
                repeated.setdefault(first, []).append(name)
        lines += [f"{section}s as in {first}: {', '.join(names)}" for first, names in repeated.items()]
    return "\n".join(lines)


def _is_result(output: Output) -> bool:
    return not output.temporary and output.kind not in ("report", "regions")


def _port(name: str, port: Port) -> str:
    notes = [port.role * (port.role != "each"), "optional" * port.optional, port.doc]
    return f"{name} = {port}" + (f" ({', '.join(filter(None, notes))})" if any(notes) else "")


def _param(param: Param) -> str:
    kind = "|".join(param.choices) or _TYPE_WORDS.get(param.type, param.type)
    default = (
        ", required" if param.required else "" if param.default is None else f" = {_quote(param.default)}"
    )
    return f"{kind}{default}. {param.doc}"


def _output(output: Output) -> str:
    return f"{output.kind}. {output.doc}" + (
        f". Columns: {', '.join(output.columns)}" if output.columns else ""
    )


def describe_inputs(inputs: Mapping[str, Input], question: str) -> str:
    return "\n".join(line for name, item in inputs.items() for line in _input(name, item, question))


def _input(name: str, item: Input, question: str) -> Iterator[str]:
    details = "".join(
        f"; {key}: {value}" for key, value in item.facts.details.items() if not key.startswith("_")
    )
    if item.sheet is None:
        yield f"{name}: {_quote(item.listed_as)}, {item.facts.type}{details}"
        if item.facts.table:
            yield from describe_table(item.facts.table, question)
        return
    rows = item.sheet.rows
    paired = (
        f", {sum(bool(row['fq2']) for row in rows)} of them paired-end"
        if "fq2" in item.sheet.file_columns
        else ""
    )
    size = f"{len(item.sheet.samples)} samples in {len(rows)} units"
    yield f"{name}: {item.facts.type}, {item.scope}; {size}{paired}{details}"
    yield f"{SAMPLES}: table, the sample sheet of {name}"
    yield from describe_table(item.sheet.table, question)


def describe_table(table: TableFacts, question: str) -> Iterator[str]:
    rows = "" if table.rows is None else f"{table.rows} rows{'' if table.complete else ' read, of more'}; "
    yield f"  {rows}{len(table.columns)} columns:"
    words = set(re.findall(r"[\w.-]*\w", question.casefold()))
    shown = [
        column
        for n, column in enumerate(table.columns)
        if n < SHOWN_COLUMNS or column.name.casefold() in words
    ]
    yield from (f"  {_column(column, words)}" for column in shown)
    rest = [column.name for column in table.columns[SHOWN_COLUMNS:] if column not in shown]
    # In a matrix the names differ only in their digits, and listing them would tell nothing.
    if rest and len({mask(name) for name in rest}) > 3:
        yield f"  and {_quote(rest[: 5 * SHOWN_COLUMNS])}" + ", and more" * (len(rest) > 5 * SHOWN_COLUMNS)
    elif rest:
        yield f"  and {len(rest)} more, named like {mask(rest[0])}"


def _column(column: Column, words: set[str]) -> str:
    facts: list[str] = [column.type if not column.fault else "numbers with unreadable cells"]
    if column.levels:
        facts.append(f"levels {_quote(column.levels)}")
    elif column.shape:
        facts.append(f"{column.distinct} distinct, shaped like {column.shape}")
        # The question has already told the model these.
        if named := [
            name for name in column.identifiers if name.casefold() in words and not name.isdecimal()
        ]:
            facts.append(f"including {_quote(named[:20])}")
    if column.missing:
        facts.append(f"{column.missing} missing")
    return f"{_quote(column.name)}: {', '.join(facts)}"
