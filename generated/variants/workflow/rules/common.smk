import sys

from snakemake import __version__ as snakemake_version
from snakemake.utils import validate

sys.path.insert(0, "workflow/scripts")

from agentflow_runtime.cluster import Cluster
from agentflow_runtime.presence import announce
from agentflow_runtime.project import Project, code_of, retire
from agentflow_runtime.retries import Retries
from agentflow_runtime.software import Software
from agentflow_runtime.watchdog import start_watchdog

validate(config, "../schemas/config.schema.yaml")
project = Project(config)
software = Software(workflow, project.input_folders)
cluster = Cluster(workflow)
start_watchdog(config["limits"]["idle_minutes"])
if workflow.is_main_process:
    announce()
    # Where outputs exist, Snakemake would pass over a missing input and call them up to date.
    project.all_inputs()
    validate({"rows": project.samples.rows}, "../schemas/samples.schema.yaml")


wildcard_constraints:
    unit=r"[\w.-]+",
    sample=r"[\w.-]+",
    group=r"[\w.-]+",
    pair=r"[\w.-]+",
    item=r"[\w-]+",
