"""Mend a project whose jobs failed: by rule if one applies, else by a patch of the failed subgraph.

More memory, more time and second tries are not here: the workflow sees to those itself, in runtime/retries.py.
"""
