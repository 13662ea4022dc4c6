"""The verbs. They wire the layers together, and print nothing."""
