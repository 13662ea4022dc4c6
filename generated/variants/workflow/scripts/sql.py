"""Run one SELECT over the step's input tables."""

import agentflow_runtime.into_log

import csv
import math
import re
import tempfile
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

import duckdb

from agentflow_runtime import queries
from agentflow_runtime.cells import is_missing
from agentflow_runtime.errors import DataError, Misfit
from agentflow_runtime.job import Job, run
from agentflow_runtime.tables import read_table


def load_user_table(job: Job, connection: Any, name: str, path: Path) -> None:
    """Read as every other step reads it, then hand DuckDB a clean copy."""
    table = read_table(path)
    job.findings.notes += table.notes
    types: dict[str, str] = {}
    columns: list[Any] = []
    for column in table.header:
        try:
            types[column] = table.type_of(column)
        except DataError:
            # As text, it would sort and compare wrongly. So the query must convert it, or leave it alone.
            query = job.params["query"].lower()
            if re.search(rf"(?<!\w){re.escape(column.lower())}(?!\w)", query) and not re.search(
                "cast|replace", query
            ):
                raise
            types[column] = "text"
        if types[column] == "text":
            columns.append([None if is_missing(cell) else cell for cell in table.text(column)])
        else:
            convert = int if types[column] == "integer" else repr
            columns.append([None if math.isnan(value) else convert(value) for value in table.numbers(column)])
    with tempfile.NamedTemporaryFile("w", suffix=".tsv", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter="\t", lineterminator="\n").writerows(
            [table.header, *zip(*columns, strict=True)]
        )
        file.flush()
        queries.load_tsv(connection, name, file.name, types)


def load(job: Job, connection: Any, name: str) -> None:
    port = f"table_{name}"
    declared = dict(item.split(":") for item in job.extra(f"{port}_columns", "").split())
    sources = job.extra(f"{port}_names")
    for position, path in enumerate(job.paths(port)):
        part = f"part {position} of {name}" if sources else name
        if declared:
            queries.load_tsv(connection, part, path, declared)
        else:
            load_user_table(job, connection, part, path)
    if sources:
        parts = (
            f'SELECT *, ? AS source FROM "part {position} of {name}"' for position in range(len(sources))
        )
        connection.execute(
            f"CREATE TABLE {queries.quote(name)} AS {' UNION ALL BY NAME '.join(parts)}", sources
        )


def plain(value: object) -> object:
    if isinstance(value, list):
        return ", ".join(map(str, value))
    return float(value) if isinstance(value, Decimal) else value


def main(job: Job) -> None:
    connection = queries.connect()
    names = job.extra("tables").split()
    for name in names:
        load(job, connection, name)
    sizes = [f"{connection.table(queries.quote(name)).shape[0]} of {name}" for name in names]
    result = queries.select(connection, job.params["query"], job.params["values"])
    header = [column[0] for column in result.description]
    if len(set(header)) < len(header):
        raise Misfit("The query gives two columns the same name. Rename one with AS.")
    shown: list[list[object]] = []
    count = 0

    def rows() -> Iterator[list[object]]:
        nonlocal count
        while batch := result.fetchmany(10_000):
            cleaned = [[plain(value) for value in row] for row in batch]
            shown.extend(cleaned[: job.params["show"] - len(shown)])
            count += len(batch)
            yield from cleaned

    try:
        job.write("table", header, rows())
    except duckdb.Error as error:  # Rows are worked out as they are fetched.
        raise queries.failure(error) from error
    text = f"Rows in the result: {count}. Rows read: {', '.join(sizes)}."
    if 0 < len(shown) < count:
        text += f" The first {len(shown)} are shown."
    job.findings.add(
        "rows", job.params["title"], text if count else job.params["if_empty"], header, shown, most=len(shown)
    )


if __name__ == "__main__":
    run(main)
