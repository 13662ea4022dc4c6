"""Write results/summary.md."""

import agentflow_runtime.into_log

from agentflow_runtime.job import run
from agentflow_runtime.summary import write_summary

if __name__ == "__main__":
    run(write_summary)
