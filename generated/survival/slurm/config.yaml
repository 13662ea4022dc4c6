# snakemake --profile slurm
# Your account, partition and limits go into your own agentflow config: see README.md.
executor: slurm
jobs: 100
max-threads: 64
# No `retries` here: the workflow submits a job again by itself, with more of whatever ran out.
# With sacct, Snakemake waits for ever where there is no accounting, or after an outside scancel.
slurm-status-command: squeue
slurm-init-seconds-before-status-checks: 10
seconds-between-status-checks: 10
