"""A project's scripts import this first, so that all they print is in the rule's log, failed imports too."""

import os
import sys

with open(sys.modules["__main__"].snakemake.log[0], "wb") as log:
    os.dup2(log.fileno(), 1)
    os.dup2(log.fileno(), 2)
