"""Try a query on empty tables, which finds its faults and the columns that it will give."""

import re

from agentflow.model.facts import Column, ColumnType, TableFacts
from agentflow.model.plan import Params
from agentflow.passes.params import Tables
from agentflow.runtime.deadline import within
from agentflow.runtime.errors import DataError

SECONDS = 10


def try_query(query: str, values: Params, tables: Tables) -> TableFacts | None:
    """Raises DataError. Returns None when a table's columns are not known yet."""
    from agentflow.runtime import queries

    with queries.connect() as connection:
        if missing := [name for name in queries.parse(connection, query) if name not in values]:
            raise DataError(f"The query uses ${missing[0]}, which has no value.")
        for name, table in tables.items():
            if table is None:
                return None
            types = {column.name: "text" if column.fault else column.type for column in table.columns}
            columns = (f"{queries.quote(column)} {queries.SQL_TYPES[kind]}" for column, kind in types.items())
            queries.run(connection, f"CREATE TABLE {queries.quote(name)} ({', '.join(columns)})")
        # Only types matter here, and binding real values would make DuckDB import pandas.
        describe = "DESCRIBE " + re.sub(r"\$(\w+)", lambda m: "$$0$$" if m[1] in values else m[0], query)
        try:
            described = within(SECONDS, lambda: queries.select(connection, describe, {}).fetchall())
        except TimeoutError as error:
            connection.interrupt()
            raise DataError("The query takes too long even to be checked.") from error
    return TableFacts(tuple(Column(name, _type_of(sql_type)) for name, sql_type, *_ in described))


def _type_of(sql_type: str) -> ColumnType:
    if sql_type.endswith(("INT", "INTEGER")):
        return "integer"
    return "number" if sql_type.startswith(("DOUBLE", "FLOAT", "DECIMAL")) else "text"
