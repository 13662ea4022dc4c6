"""Running a project: Snakemake as a subprocess, and the software that it needs."""
