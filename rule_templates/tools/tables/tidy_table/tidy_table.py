"""A table with decimal points, and NA for every spelling of a missing value."""

from collections.abc import Sequence

from agentflow.runtime.cells import is_missing
from agentflow.runtime.errors import DataError
from agentflow.runtime.job import Job, run
from agentflow.runtime.tables import Table


def cells_of(job: Job, table: Table, column: str) -> Sequence[object]:
    try:
        if table.type_of(column) != "text":
            return [int(number) if number.is_integer() else number for number in table.numbers(column)]
    except DataError as error:
        job.findings.warnings.append(f"{error} Custom scripts get this column as text.")
    return [None if is_missing(cell) else cell for cell in table.text(column)]


def main(job: Job) -> None:
    table = job.table("table")
    job.write(
        "table", table.header, zip(*(cells_of(job, table, column) for column in table.header), strict=True)
    )


if __name__ == "__main__":
    run(main)
