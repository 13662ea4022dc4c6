"""Make a tool of a custom step, and check its contract, its script and its test."""

import ast
import re
import sys
from collections.abc import Iterator
from dataclasses import replace

from agentflow.model.base import is_name
from agentflow.model.custom import CUSTOM, LANGUAGES, Custom
from agentflow.model.errors import Diagnostic, suggest
from agentflow.model.plan import Params, Step
from agentflow.model.tool import Formula, Output, Param, Port, Resources, Tool
from agentflow.model.types import Scope
from agentflow.model.workflow import Rule, Value
from agentflow.passes.order import NAME_HINT
from agentflow.passes.values import BadValue, convert
from agentflow.settings import bundled

# Reads and alignments are large, so each sample gets a job of its own; the rest is gathered.
PORTS = {
    "table": Port(kind="table", facts={"tidy": True}, role="many"),
    "sequences": Port(kind="sequences", format="fasta", role="many"),
    "variants": Port(kind="variants", format="vcf", role="many"),
    "annotation": Port(kind="annotation", role="many"),
    "regions": Port(kind="regions", role="many"),
    "reads": Port(kind="reads"),
    "alignments": Port(kind="alignments", format="bam|sam"),
}
_PACKAGE = re.compile(r"[a-z0-9][a-z0-9._-]{0,60}( ?=[0-9][0-9a-z._]*)?")
_R_LIBRARY = re.compile(r"""\b(?:library|require(?:Namespace)?)\(\s*["']?([\w.]+)|\b([A-Za-z][\w.]*):::?\w""")
_R_OWN = {
    "base",
    "compiler",
    "graphics",
    "grDevices",
    "grid",
    "methods",
    "splines",
    "stats",
    "tools",
    "utils",
}


def custom_tool(step: Step, custom: Custom, values: dict[str, Value]) -> Tool:
    """Its ports have the types of what is wired to them."""
    kinds = {name: values[ref].type.kind if ref in values else "table" for name, ref in step.inputs.items()}
    tables = [name for name, kind in kinds.items() if kind == "table"]
    language = LANGUAGES[custom.language]
    is_python = custom.language == "python"
    return Tool(
        name=CUSTOM,
        folder=bundled("rule_templates", CUSTOM),
        summary="Run a custom script in a sandbox.",
        env=f"{language.env}_{step.id}" if custom.packages else language.env,
        programs={} if is_python else {"Rscript": "r-recommended"},
        modules=sorted(_libraries(custom) & set(language.libraries) | {"pandas"}) if is_python else [],
        inputs={name: PORTS.get(kind, PORTS["table"]) for name, kind in kinds.items()},
        outputs={
            name: Output(
                kind=output.kind,
                doc=output.title,
                file=f"{name}.{'tsv' if output.kind == 'table' else 'png'}",
                columns=output.columns,
            )
            for name, output in custom.outputs.items()
        },
        params={
            name: Param(type=param.type, doc=param.doc, required=True, of=tables)
            for name, param in custom.params.items()
        },
        resources=Resources(mem_mb=Formula(base=2000, per_gb=10_000), runtime=Formula(base=30, per_gb=60)),
        script="custom.py",
    )


def with_test(rule: Rule) -> list[Rule]:
    """The test is a job that needs no data, and the step waits for it."""
    passed = Output(kind="report", doc="The custom script's test", file="passed.txt")
    tool = rule.tool.model_copy(
        update={
            "summary": "Try a custom script on a small input with a known answer.",
            "inputs": {},
            "outputs": {"passed": passed},
            "params": {},
            "resources": Resources(local=True),
        }
    )
    step = Step(id=test_id(rule.id), tool=CUSTOM, why=f"Needed by {rule.id}.")
    test = Rule(step, tool, Scope(), {}, {}, {}, {}, tests=rule.id)
    test.outputs["passed"] = Value("passed", passed, Scope(), step.id, files={"": test.path(passed.file)})
    return [test, replace(rule, waits_for=test.outputs["passed"])]


def test_id(step_id: str) -> str:
    # No step of a plan can have two underscores in a row.
    return f"{step_id}__test"


def contract_faults(step: Step, custom: Custom, tool: Tool) -> Iterator[Diagnostic]:
    place = f"steps.{step.id}.custom"
    for name in [*custom.outputs, *custom.params]:
        if not is_name(name) or name in ("each", "findings"):
            yield Diagnostic("bad-name", f"{place}.{name}", "This is not a valid name.", NAME_HINT)
    for package in custom.packages:
        if not _PACKAGE.fullmatch(package):
            yield Diagnostic(
                "bad-name", f"{place}.packages", f"{package!r} is no name of a conda-forge package."
            )
    if not step.inputs:
        yield Diagnostic(
            "missing-input", f"steps.{step.id}.inputs", "A custom step needs at least one input."
        )
    if not any(output.kind == "table" for output in custom.outputs.values()):
        hint = "Beside a figure, give the numbers that it shows."
        yield Diagnostic("malformed", f"{place}.outputs", "A table is needed, for the test to check.", hint)
    for name, output in custom.outputs.items():
        here = f"{place}.outputs.{name}"
        if (output.kind == "table") != bool(output.columns) or not all(map(is_name, output.columns)):
            yield Diagnostic(
                "malformed", f"{here}.columns", "A table, and no figure, names its columns.", NAME_HINT
            )
        for check in output.checks:
            is_range = (check.min, check.max) != (None, None)
            if check.column not in output.columns or (is_range and output.columns[check.column] == "text"):
                message = f"The output has no column {check.column!r} that this check can be made on."
                yield Diagnostic("unknown-column", f"{here}.checks", message, suggest("", output.columns))
        tables = [name for name, port in tool.inputs.items() if port.kind == "table"]
        if output.rows_of and output.rows_of not in tables:
            yield Diagnostic(
                "unknown-port", f"{here}.rows_of", "This is no input table.", suggest("", tables)
            )


def script_faults(step_id: str, custom: Custom) -> Iterator[Diagnostic]:
    """R is parsed by R itself, as the first act of the test."""
    place = f"steps.{step_id}.custom.script"
    if not custom.script.strip():
        yield Diagnostic("bad-script", place, "The script is missing.")
    try:
        if custom.language == "python":
            compile(custom.script, "script", "exec")
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        yield Diagnostic("bad-script", place, f"The script cannot be parsed: {error}.")
    known = LANGUAGES[custom.language].libraries
    if not custom.packages and (unknown := sorted(_libraries(custom) - set(known))):
        yield Diagnostic("bad-script", place, f"Its environment has no {unknown[0]}.", suggest("", known))


def test_faults(rule: Rule, custom: Custom) -> Iterator[Diagnostic]:
    place = f"steps.{rule.id}.custom.test"
    if custom.test is None:
        yield Diagnostic("bad-test", place, "The test is missing.")
        return
    wanted = {name: dict if is_gathered(rule, name) else str for name in rule.inputs}
    if {name: type(text) for name, text in custom.test.inputs.items()} != wanted:
        forms = (f"{name} ({'a text' if form is str else 'texts by name'})" for name, form in wanted.items())
        yield Diagnostic("bad-test", f"{place}.inputs", f"The test must give just these: {', '.join(forms)}.")
    for name, rows in custom.test.expect.items():
        columns = custom.outputs[name].columns if name in custom.outputs else {}
        if not columns or not all(row.keys() <= columns.keys() for row in rows):
            yield Diagnostic("bad-test", f"{place}.expect.{name}", "No output table has these columns.")
    if not any(row for rows in custom.test.expect.values() for row in rows):
        yield Diagnostic("bad-test", f"{place}.expect", "The test must expect at least one value.")
    elif _numbers(custom) and not tested_numbers(custom):
        yield Diagnostic("bad-test", f"{place}.expect", "The test must expect at least one number.")
    try:
        test_params(rule, custom)
    except BadValue as error:
        yield Diagnostic("bad-test", f"{place}_params", str(error))


def _numbers(custom: Custom) -> set[str]:
    return {
        f"{name}.{column}"
        for name, output in custom.outputs.items()
        for column, kind in output.columns.items()
        if kind != "text"
    }


def tested_numbers(custom: Custom) -> set[str]:
    """The columns of numbers that the test expects something of."""
    expected = custom.test.expect if custom.test else {}
    return _numbers(custom) & {
        f"{name}.{key}" for name, rows in expected.items() for row in rows for key in row
    }


def test_params(rule: Rule, custom: Custom) -> Params:
    given = rule.first_params | custom.test_params
    return {name: convert(given.get(name), param) for name, param in rule.tool.params.items()}


def is_gathered(rule: Rule, port: str) -> bool:
    return rule.tool.inputs[port].role == "many" and rule.inputs[port].scope != Scope()


def _libraries(custom: Custom) -> set[str]:
    if custom.language == "r":
        return {called or prefix for called, prefix in _R_LIBRARY.findall(custom.script)} - _R_OWN
    try:
        nodes = list(ast.walk(ast.parse(custom.script)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return set()
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += [node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)]
    return {name.partition(".")[0] for name in names} - sys.stdlib_module_names
