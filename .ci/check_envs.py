"""Solve every environment of the catalog. Needs conda-forge, bioconda and PyPI."""

import sys

from agentflow.execution.locks import lock_text, this_platform
from agentflow.model.errors import AgentflowError
from agentflow.settings import bundled

failed = False
for environment in sorted(bundled("envs").glob("*.yaml")):
    try:
        lock_text(environment, this_platform(), update=True)
        print(f"ok  {environment.name}")
    except AgentflowError as error:
        failed = True
        print(error)
sys.exit(failed)
