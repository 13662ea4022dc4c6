"""A DuckDB connection that can see its own tables and nothing else."""

import re
from collections.abc import Mapping
from typing import Any

import duckdb

from .errors import Misfit

SQL_TYPES = {"integer": "BIGINT", "number": "DOUBLE", "text": "VARCHAR"}
# In DuckDB's messages: the query again, a line with a pointer beneath it, and advice to change a locked setting.
_OF_NO_USE = re.compile(r'\n\nLINE(?s:.*)|\n.*\n *\^|Use "SET .*')


def connect() -> Any:
    # One thread keeps sums and the order of ties the same from run to run.
    options = {"autoinstall_known_extensions": False, "autoload_known_extensions": False, "threads": 1}
    return duckdb.connect(config=options | {"python_enable_replacements": False})


def quote(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def load_tsv(connection: Any, table: str, path: object, columns: Mapping[str, str]) -> None:
    """Load a file that a tool wrote, whose columns are known."""
    connection.execute(
        f"CREATE TABLE {quote(table)} AS FROM read_csv($path, delim='\t', header=true, quote='\"', "
        "auto_detect=false, nullstr=['NA', ''], columns=$columns)",
        {"path": str(path), "columns": {name: SQL_TYPES[kind] for name, kind in columns.items()}},
    )


def select(connection: Any, query: str, values: Mapping[str, object]) -> Any:
    """Shut out files, the network and settings, then run one SELECT."""
    connection.execute("SET enable_external_access = false; SET lock_configuration = true")
    return run(connection, query, {name: values[name] for name in parse(connection, query) if name in values})


def run(connection: Any, statement: str, values: Mapping[str, object] | None = None) -> Any:
    try:
        return connection.execute(statement, values)
    except duckdb.Error as error:
        raise failure(error) from error


def parse(connection: Any, query: str) -> list[str]:
    """Check that the text is one SELECT, and return the names of its $values."""
    try:
        statements = connection.extract_statements(query)
    except duckdb.Error as error:
        raise failure(error) from error
    if len(statements) != 1 or statements[0].type != duckdb.StatementType.SELECT:
        raise Misfit("The query must be a single SELECT statement. For a PIVOT, list its values after IN.")
    return sorted(statements[0].named_parameters)


def failure(error: Exception) -> Misfit:
    return Misfit("The query fails: " + " ".join(_OF_NO_USE.sub("", str(error)).split())[:400])
