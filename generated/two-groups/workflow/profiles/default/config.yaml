# Snakemake reads this file on every run, so that plain `snakemake` is enough.
cores: all
keep-going: true
rerun-incomplete: true
show-failed-logs: true
latency-wait: 60
# The default solver costs more time than it saves on workflows of this shape.
scheduler: greedy
# Where programs come from. With this line commented out, they are taken from PATH.
software-deployment-method: [conda]
