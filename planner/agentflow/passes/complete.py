"""Find the glue (index, sort, convert) that makes a value fit a port without changing its meaning."""

from agentflow.catalog import Catalog
from agentflow.model.tool import Output, Port, Tool
from agentflow.model.types import DataType

MAX_GLUE = 3


def fits(given: DataType, port: Port, strict: bool = False) -> bool:
    """An unknown fact passes, for a job to check, unless `strict`."""
    if given.kind != port.kind or (port.format and given.format not in port.format.split("|")):
        return False
    return all(
        given.facts.get(name, None if strict else value) == value for name, value in port.facts.items()
    )


def output_type(output: Output, kept: DataType | None) -> DataType:
    facts = (kept.facts if kept else {}) | output.facts | ({"tidy": True} if output.kind == "table" else {})
    return DataType(kind=output.kind, format=output.format, facts=facts)


def find_glue(given: DataType, port: Port, catalog: Catalog) -> list[Tool] | None:
    """The shortest chain of glue tools, which is empty if the value fits; None if there is none."""
    glue = [tool for tool in catalog.tools.values() if tool.glue]
    frontier: list[tuple[DataType, list[Tool]]] = [(given, [])]
    for _ in range(MAX_GLUE + 1):
        if (
            chain := next((chain for value, chain in frontier if fits(value, port, strict=True)), None)
        ) is not None:
            return chain
        frontier = [
            (output_type(output, value if output.keeps else None), [*chain, tool])
            for value, chain in frontier
            for tool in glue
            for output in tool.outputs.values()
            if tool not in chain and fits(value, next(iter(tool.inputs.values())))
        ]
    return [] if fits(given, port) else None
