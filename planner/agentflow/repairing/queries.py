"""What a changed query does to the rows, read from DuckDB's own parse of it."""

import json
from collections.abc import Iterator
from typing import Any

from agentflow.runtime import queries

_WHOLE_NUMBERS = ("TINYINT", "SMALLINT", "INTEGER", "BIGINT", "HUGEINT")


class Query:
    def __init__(self, text: str) -> None:
        with queries.connect() as connection:
            (tree,) = connection.execute("SELECT json_serialize_sql(?)", [text]).fetchone()
        self._tree = json.loads(tree)
        self._nodes = list(_nodes(self._tree))
        for node in self._nodes:
            node.pop("query_location", None)
        # The width of a whole number cannot alter a result, as long as an overflow is an error.
        if not any(node.get("try_cast") or node.get("type") == "OPERATOR_TRY" for node in self._nodes):
            for node in self._nodes:
                if node.get("class") == "CAST" and node["cast_type"]["id"] in _WHOLE_NUMBERS:
                    node["cast_type"] = "whole"

    def computes_the_same_as(self, other: "Query") -> bool:
        return bool(self._tree == other._tree)

    @property
    def filters(self) -> int:
        """How many conditions, limits and joins can make it lose rows."""
        count = 0
        for node in self._nodes:
            count += sum(
                _conditions(node.get(key)) for key in ("where_clause", "having", "qualify", "sample")
            )
            count += str(node.get("type")).startswith("LIMIT") or node.get("setop_type") in (
                "EXCEPT",
                "INTERSECT",
            )
            if (
                node.get("type") == "JOIN"
                and node["ref_type"] != "CROSS"
                and node["join_type"] not in ("LEFT", "FULL")
            ):
                count += max(1, _conditions(node["condition"]))
        return count

    @property
    def merges_rows(self) -> bool:
        return any(
            node.get("group_expressions")
            or node.get("type") in ("DISTINCT_MODIFIER", "PIVOT")
            or node.get("aggregate_handling") == "FORCE_AGGREGATES"
            for node in self._nodes
        )

    @property
    def keeps_all_columns(self) -> bool:
        selects = [node["select_list"] for node in self._nodes if "select_list" in node]
        return all(
            any(item["type"] == "STAR" and not (item["exclude_list"] or item["columns"]) for item in items)
            for items in selects
        )

    @property
    def words(self) -> set[str]:
        """Its constants, and the columns that it leaves out by name."""
        constants = (node["value"].get("value") for node in self._nodes if node.get("class") == "CONSTANT")
        excluded = (name for node in self._nodes for name in node.get("exclude_list", []))
        return {word for word in [*constants, *excluded] if isinstance(word, str)}


def _nodes(tree: Any) -> Iterator[dict[str, Any]]:
    if isinstance(tree, dict):
        yield tree
    if isinstance(tree, dict | list):
        for child in tree.values() if isinstance(tree, dict) else tree:
            yield from _nodes(child)


def _conditions(node: Any) -> int:
    if node and node.get("type") == "CONJUNCTION_AND":
        return sum(map(_conditions, node["children"]))
    return int(bool(node))
