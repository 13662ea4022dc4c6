"""The files of custom steps. A script is only ever a file that the sandbox reads, never part of a rule."""

import json

from agentflow.catalog import Catalog
from agentflow.model.custom import LANGUAGES, Custom
from agentflow.model.workflow import Rule, Workflow
from agentflow.passes.custom import test_params
from agentflow.settings import bundled

FOLDER = "workflow/scripts/custom"


def script_path(rule: Rule, custom: Custom) -> str:
    return f"{FOLDER}/{rule.id}.{LANGUAGES[custom.language].ending}"


def _paths(rule: Rule, custom: Custom) -> dict[str, str]:
    return {
        "script": script_path(rule, custom),
        "contract": f"{FOLDER}/{rule.id}.contract.json",
        "test": f"{FOLDER}/{rule.id}.test.json",
        "start": f"workflow/scripts/start.{LANGUAGES[custom.language].ending}",
    }


def rule_files(rule: Rule, workflow: Workflow) -> dict[str, str]:
    """The inputs that a custom step, or its test, has beside its data."""
    paths = next(_paths(*pair) for pair in workflow.custom_rules if pair[0].id in (rule.id, rule.tests))
    if rule.waits_for:
        del paths["test"]
        paths["tested"] = rule.waits_for.files[""]
    return paths


def files(workflow: Workflow, catalog: Catalog) -> dict[str, str]:
    made: dict[str, str] = {}
    for rule, custom in workflow.custom_rules:
        assert custom.test
        paths, language = _paths(rule, custom), LANGUAGES[custom.language]
        contract = {
            "purpose": custom.purpose,
            "inputs": {name: value.type.kind for name, value in rule.inputs.items()},
            "outputs": custom.model_dump()["outputs"],
        }
        test = {"params": test_params(rule, custom)} | custom.test.model_dump()
        packages = "".join(f"  - {package}\n" for package in custom.packages)
        made |= {
            paths["script"]: custom.script,
            paths["contract"]: json.dumps(contract, indent=1, ensure_ascii=False) + "\n",
            paths["test"]: json.dumps(test, indent=1, ensure_ascii=False) + "\n",
            paths["start"]: bundled("rule_templates", "custom", f"start.{language.ending}").read_text(
                "utf-8"
            ),
            f"workflow/envs/{rule.tool.env}.yaml": catalog.environment(language.env).text.replace(
                "dependencies:\n", f"dependencies:\n{packages}"
            ),
        }
    return made
