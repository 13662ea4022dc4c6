"""The Python expressions of a rule. Only checked names go in; never text from a user or a model."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from agentflow.model.custom import CUSTOM
from agentflow.model.facts import SAMPLES
from agentflow.model.tool import Formula, Port, Resources, Tool
from agentflow.model.types import Scope
from agentflow.model.workflow import Rule, Value, Workflow, job_prefix
from agentflow.render import custom

_PLACEHOLDER = re.compile(r"\{(threads|resources\.mem_mb|(?:input|output|params)\.\w+)\}")
_INDENT = " " * 8
_LINE_LENGTH = 80
SUMMARY_ENV = "tables"


@dataclass
class RuleView:
    name: str
    doc: str
    env: str
    log: str
    input: list[str]
    output: list[str]
    params: list[str] = field(default_factory=list)
    resources: list[str] = field(default_factory=list)
    threads: str = ""
    image: str | None = None
    group: str | None = None
    local: bool = False
    first: bool = False
    has_container: bool = True
    command: str | None = None
    script: str | None = None


def _literal(value: object) -> str:
    return (
        f'"{value}"' if isinstance(value, str) else f"{value:g}" if isinstance(value, float) else str(value)
    )


def _call(name: str, function: str, *args: object, **options: object) -> str:
    """`name=function(...)`, laid out as snakefmt would."""
    parts = [*map(_literal, args), *(f"{key}={_literal(value)}" for key, value in options.items() if value)]
    line = f"{name}={function}({', '.join(parts)})"
    if len(_INDENT + line) <= _LINE_LENGTH:
        return line
    return f"{name}={function}(" + "".join(f"\n    {part}," for part in parts) + "\n)"


def _joined(port: str, part: str) -> str:
    return f"{port}_{part}" if part else port


def _key(tool: Tool, name: str) -> str:
    """Under a prefix, the plan's own names cannot clash with Snakemake's."""
    return f"{CUSTOM}_{name}" if tool.name == CUSTOM else name


def shell_files(tool: Tool) -> list[str]:
    return ["job.sh", *tool.uses] if tool.command else []


def view(rule: Rule, workflow: Workflow) -> RuleView:
    tool = rule.tool
    made = RuleView(rule.id, tool.summary, tool.env, _log(rule), [], list(_outputs(rule, workflow)))
    for name, value in rule.inputs.items():
        port = tool.port(name)
        assert port is not None
        key = _key(tool, name) if name in tool.inputs else f"table_{name}"
        made.input += _inputs(key, port, value, rule.scope, workflow)
        made.params += _described(key, port, value, rule, workflow)
    if tool.command:
        made.input += [
            f'{file.removesuffix(".sh")}_sh="workflow/scripts/{file}"' for file in shell_files(tool)
        ]
        made.command = _command(rule)
        wanted = dict.fromkeys(re.findall(r"\{params\.(\w+)\}", tool.command + tool.checks))
        made.params = [line for line in made.params if line.partition("=")[0] in wanted]
        made.params += [_call(name, "project.setting", rule.id, name) for name in tool.params]
        made.params += [_call(name, "project.names", name) for name in wanted if name in ("sample", "unit")]
    else:
        made.script = f"{tool.name}.py"
        made.input.append(_call("code", "code_of", made.script))
        made.params += [_call("settings", "project.settings", rule.id)] if tool.params else []
        made.params += [f'tables="{" ".join(rule.inputs)}"'] if tool.any_inputs else []
        if spared := [name for name, output in tool.outputs.items() if output.may_be_empty]:
            made.params.append(f'may_be_empty="{" ".join(spared)}"')
    if tool.name == CUSTOM:
        made.input += [f'{name}="{path}"' for name, path in custom.rule_files(rule, workflow).items()]
        # The image is the script's sandbox, so the job that starts it runs outside.
        made.params.append(_call("image", "software.image", tool.env))
        made.has_container = False
    needs = tool.resources
    if needs.threads > 1:
        made.threads = f"cluster.threads({needs.threads}, mb_each={needs.mb_per_thread:g})"
    made.image, made.group, made.first = tool.image, workflow.groups.get(rule.id), needs.first
    made.local = needs.is_local(workflow.has_small_inputs)
    made.resources = [] if made.local else _resources(needs)
    return made


def _log(rule: Rule) -> str:
    return rule.path("log", "logs") if job_prefix(rule.scope) else f"logs/{rule.id}.log"


def _resources(needs: Resources) -> list[str]:
    amounts = (("mem_mb", "cluster.memory", needs.mem_mb), ("runtime", "cluster.minutes", needs.runtime))
    lines = [
        _call(name, function, formula.base, **formula.model_dump(exclude={"base"}))
        for name, function, formula in amounts
    ]
    return [f"**cluster.placement({f'gpus={needs.gpus}' if needs.gpus else ''})", *lines]


def _outputs(rule: Rule, workflow: Workflow) -> Iterator[str]:
    for name, value in rule.outputs.items():
        for part, pattern in value.files.items():
            key = _joined(_key(rule.tool, name), part)
            if rule.tool.outputs[name].directory:
                yield _call(key, "directory", pattern)
            else:
                yield _call(key, "temp", pattern) if value.ref in workflow.temporary else f'{key}="{pattern}"'
    yield f'findings="{_findings(rule)}"'


def _findings(rule: Rule) -> str:
    """What each job leaves for the summary. A command has only versions, notes and warnings to tell."""
    return rule.path("findings.json" if rule.tool.script else "record.tsv")


def _files(key: str, pattern: str, given: Scope, job: Scope, gathers: bool, control: bool = False) -> str:
    each = given.fan if gathers else None
    if given.axis in (job.axis, "all") and not each:
        return f'{key}="{pattern}"'
    return _call(key, "project.files", pattern, each=each, control=control)


def _inputs(key: str, port: Port, value: Value, scope: Scope, workflow: Workflow) -> list[str]:
    control = port.role == "control"
    if value.step:
        return [
            _files(_joined(key, part), pattern, value.scope, scope, port.role == "many", control)
            for part, pattern in value.files.items()
        ]
    if value.name == SAMPLES and workflow.sheet:
        return [f"{key}=project.sample_table"]
    if sheet := workflow.inputs[value.name].sheet:
        return [_call(key, "project.sample_files", " ".join(sheet.file_columns), control=control)]
    return [_call(key, "project.input", value.name)]


def _described(key: str, port: Port, value: Value, rule: Rule, workflow: Workflow) -> Iterator[str]:
    """What a job may need to know about an input: the names behind its files, and its columns."""
    if port.role != "each" and value.scope != Scope():
        each = value.scope.fan if port.role == "many" else None
        yield _call(
            f"{key}_names", "project.names", value.scope.axis, each=each, control=port.role == "control"
        )
    maker = next((other for other in workflow.rules if other.id == value.step), None)
    if rule.tool.any_inputs and maker and (columns := maker.tool.outputs[value.name].columns):
        yield f'{key}_columns="{" ".join(f"{name}:{kind}" for name, kind in columns.items())}"'


def _command(rule: Rule) -> str:
    """The tool's command with every value quoted, and every other brace kept from Snakemake."""
    lines = [f"source {{input.{file.removesuffix('.sh')}_sh:q}}" for file in shell_files(rule.tool)]
    lines[0] += " {log:q} {output.findings:q}"
    lines.append(" ".join(["record_versions", *rule.tool.programs]))
    filled = [f"{{output.{name}}}" for name, output in rule.tool.outputs.items() if not output.may_be_empty]
    parts = [rule.tool.command or "", " ".join(["require_filled", *filled]), rule.tool.checks]
    pieces = _PLACEHOLDER.split("\n".join(part.rstrip() for part in parts))
    wired = {_joined(name, part) for name, value in rule.inputs.items() for part in value.files or [""]}
    for position, piece in enumerate(pieces):
        if position % 2 == 0:
            pieces[position] = piece.replace("{", "{{").replace("}", "}}")
        elif piece.startswith("input.") and piece.removeprefix("input.") not in wired:
            pieces[position] = "''"
        else:
            pieces[position] = (
                f"{{{piece}}}" if piece.startswith(("threads", "resources")) else f"{{{piece}:q}}"
            )
    return "\n".join([*lines, "".join(pieces).rstrip()])


def summarised(workflow: Workflow) -> Iterator[tuple[Rule, Value]]:
    """The outputs that a project keeps and lists."""
    planned = {step.id for step in workflow.plan.steps}
    for rule in workflow.rules:
        for value in rule.outputs.values():
            if rule.id in planned and value.ref not in workflow.temporary:
                yield rule, value


def checksums_view(workflow: Workflow) -> RuleView:
    needs = Resources(runtime=Formula(base=10, per_gb=0.5))
    return RuleView(
        name="checksums",
        doc="Record the size and SHA-256 of every input file.",
        env=SUMMARY_ENV,
        log="logs/checksums.log",
        input=["files=project.all_inputs", _call("code", "code_of", "checksums.py")],
        output=['table="results/checksums.tsv"'],
        params=["files_names=project.all_input_names"],
        local=workflow.has_small_inputs,
        resources=[] if workflow.has_small_inputs else _resources(needs),
        script="checksums.py",
    )


def summary_view(workflow: Workflow) -> RuleView:
    wanted = [(f"{rule.id}__{value.name}", value.files[""], rule) for rule, value in summarised(workflow)]
    wanted += [(f"{rule.id}__findings", _findings(rule), rule) for rule in workflow.rules]
    inputs = [_files(key, pattern, rule.scope, Scope(), gathers=True) for key, pattern, rule in wanted]
    return RuleView(
        name="summary",
        doc="Answer the question from the findings of all steps.",
        env=SUMMARY_ENV,
        log="logs/summary.log",
        input=[
            *inputs,
            'checksums="results/checksums.tsv"',
            'outline="workflow/resources/outline.json"',
            _call("code", "code_of", "summary.py"),
        ],
        output=['summary="results/summary.md"', 'provenance="results/provenance.json"'],
        params=['settings=lambda wildcards: config["steps"]', "snakemake=snakemake_version"],
        local=True,
        script="summary.py",
    )
