"""Code that jobs need as well as the planner.

A project gets a copy of the modules it uses, so nothing here imports the rest of agentflow.
"""
