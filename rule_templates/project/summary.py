"""Write results/summary.md."""

from agentflow.runtime.job import run
from agentflow.runtime.summary import write_summary

if __name__ == "__main__":
    run(write_summary)
