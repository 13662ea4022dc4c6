"""From a workflow to the files of a Snakemake project."""

import json
import re
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import jinja2

from agentflow.catalog import Catalog
from agentflow.model.custom import CUSTOM
from agentflow.model.workflow import Software, Workflow
from agentflow.render import config, custom, outline, profile, rules
from agentflow.runtime import imports, markdown
from agentflow.settings import bundled

SNAKEFILE_MODULES = ("cluster.py", "presence.py", "project.py", "retries.py", "software.py", "watchdog.py")
_DOCSTRING = re.compile(r'\A""".*?"""\n\n', re.DOTALL)


@dataclass(frozen=True)
class Target:
    """What a project needs to know beyond its workflow."""

    software: Software
    data_dirs: list[str]
    # Those that the user has set already.
    limits: dict[str, float] = field(default_factory=dict)


@cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(bundled("rule_templates")),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["md"] = markdown.escape
    return environment


def _fill(template: str, **values: Any) -> str:
    return _templates().get_template(f"{template}.j2").render(**values)


def render_project(workflow: Workflow, catalog: Catalog, target: Target) -> dict[str, str]:
    """Every file of the project, by its path. The same workflow always gives the same text."""
    areas: dict[str, list[str]] = {}
    for rule in workflow.rules:
        areas.setdefault(CUSTOM if rule.tool.name == CUSTOM else rule.tool.folder.parent.name, []).append(
            _fill("rule.smk", rule=rules.view(rule, workflow))
        )
    areas["summary"] = [
        _fill("rule.smk", rule=view(workflow)) for view in (rules.checksums_view, rules.summary_view)
    ]
    shared = {"workflow": workflow}
    files = {
        "README.md": _fill(
            "project/README.md", steps=outline.step_table(workflow), graph=outline.graph(workflow), **shared
        ),
        ".gitignore": _fill("project/gitignore"),
        "plan.yaml": config.plan_text(workflow.plan),
        "config/README.md": _fill("project/config-README.md", **shared),
        "config/config.yaml": config.config_text(workflow, target.data_dirs, target.limits),
        "slurm/config.yaml": _fill("project/slurm.yaml"),
        "workflow/Snakefile": _fill("project/Snakefile", areas=areas),
        "workflow/rules/common.smk": _fill("project/common.smk", **shared),
        profile.PROFILE: _fill("project/profile.yaml", software_line=profile.software_line(target.software)),
        "workflow/schemas/config.schema.yaml": config.config_schema(workflow),
        "workflow/resources/outline.json": json.dumps(outline.outline(workflow), indent=1, ensure_ascii=False)
        + "\n",
    }
    files |= {f"workflow/rules/{area}.smk": "\n\n".join(texts) for area, texts in areas.items()}
    if workflow.plan.question:
        files["question.txt"] = workflow.plan.question + "\n"
    if workflow.sheet:
        files["config/samples.tsv"] = config.samples_text(workflow.sheet)
        files["workflow/schemas/samples.schema.yaml"] = config.samples_schema(workflow)
    for name in {rules.SUMMARY_ENV, *(rule.tool.env for rule in workflow.rules if rule.tool.name != CUSTOM)}:
        files[f"workflow/envs/{name}.yaml"] = catalog.environment(name).text
    return dict(sorted((files | _scripts(workflow) | custom.files(workflow, catalog)).items()))


def _scripts(workflow: Workflow) -> dict[str, str]:
    tools = [rule.tool for rule in workflow.rules]
    scripts = {f"{tool.name}.py": tool.folder / tool.script for tool in tools if tool.script}
    scripts |= {name: bundled("rule_templates", "project", name) for name in ("checksums.py", "summary.py")}
    runtime = Path(imports.__file__).parent
    roots = [runtime / name for name in SNAKEFILE_MODULES]
    modules = {runtime / "__init__.py", runtime / "into_log.py", *roots}
    modules.update(
        module for script in [*scripts.values(), *roots] for module in imports.runtime_imports(script)
    )
    sources = scripts | {f"{imports.PROJECT_PACKAGE}/{module.name}": module for module in modules}
    for tool in tools:
        sources |= {name: bundled("rule_templates", "shell", name) for name in rules.shell_files(tool)}
    return {f"workflow/scripts/{name}": _copied(path, name in scripts) for name, path in sources.items()}


def _copied(path: Path, is_script: bool) -> str:
    text = path.read_text(encoding="utf-8").replace(
        "from agentflow.runtime", f"from {imports.PROJECT_PACKAGE}"
    )
    first = f"import {imports.PROJECT_PACKAGE}.into_log\n\n"
    return _DOCSTRING.sub(lambda docstring: docstring[0] + first, text) if is_script else text
