"""The workflow in words: for the project's README, and for the job that writes the summary."""

import importlib.metadata
from typing import Any

from agentflow.model.workflow import Workflow
from agentflow.render import custom
from agentflow.render.rules import SUMMARY_ENV, summarised
from agentflow.runtime import markdown


def outline(workflow: Workflow) -> dict[str, Any]:
    return {
        "agentflow": importlib.metadata.version("snakemake-agentflow"),
        "plan": workflow.plan.model_dump(exclude_defaults=True),
        "question": workflow.plan.question,
        "answers": [answer.model_dump() for answer in workflow.plan.answers],
        "assumptions": workflow.assumptions,
        "steps": [
            {
                "id": rule.id,
                "summary": rule.step.custom.purpose if rule.step.custom else rule.tool.summary,
                "custom_code": [
                    {"step": other.id, "author": script.author, "script": custom.script_path(other, script)}
                    for other, script in workflow.custom_rules
                    if rule.id in workflow.downstream([other.id])
                ],
                "citations": rule.tool.citations,
                "settings": rule.settings,
                "signatures": [signature.model_dump() for signature in rule.tool.signatures],
            }
            for rule in workflow.rules
        ],
        "programs": {
            name: package for rule in workflow.rules for name, package in rule.tool.programs.items()
        },
        "built_envs": sorted(
            {SUMMARY_ENV, *(rule.tool.env for rule in workflow.rules if not rule.tool.image)}
        ),
        "modules": sorted({module for rule in workflow.rules for module in rule.tool.modules}),
        "files": {value.ref: rule.tool.outputs[value.name].doc for rule, value in summarised(workflow)},
    }


def step_table(workflow: Workflow) -> str:
    rows = [
        [rule.id, rule.tool.name, str(rule.scope), rule.step.why or rule.tool.summary]
        for rule in workflow.rules
    ]
    return markdown.table(["Step", "Tool", "Runs", "Why"], rows)


def graph(workflow: Workflow) -> str:
    """Mermaid edges. Nodes are prefixed, as words such as `end` are Mermaid's own."""
    edges = (
        f"    {f'step_{value.step}[{value.step}]' if value.step else f'input_{value.name}([{value.name}])'}"
        f" --> step_{rule.id}[{rule.id}]"
        for rule in workflow.rules
        for value in rule.inputs.values()
    )
    return "\n".join(dict.fromkeys(edges))
