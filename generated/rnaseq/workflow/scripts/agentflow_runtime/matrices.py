"""Tables with features in rows and samples in columns."""

import re
from dataclasses import dataclass
from itertools import compress

from . import cells
from .errors import DataError, Misfit
from .gene_names import NUMERIC_ID_COLUMN, holds_stable_ids, intact_names, is_rewritten
from .tables import Table

_SYMBOL = re.compile(r"(external_|hgnc_|mgi_)?(gene[ _.]?)?(symbol|name)|gene", re.IGNORECASE)
_NAMES = re.compile(r"gene|entrez|ncbi|probe|feature|name|id$|^id", re.IGNORECASE)
# featureCounts and others put these numbers beside the counts.
_POSITION = re.compile(r"chr(om)?|start|end|strand|(gene[ _.]?)?length|width", re.IGNORECASE)
# HTSeq and STAR list the reads that they could not count among the genes.
_UNCOUNTED = re.compile(r"__[a-z_Q]+|N_(unmapped|multimapping|noFeature|ambiguous)")


@dataclass(frozen=True)
class Matrix:
    features: list[str]
    symbols: list[str] | None
    values: dict[str, list[float]]
    complete: bool
    notes: list[str]


def require_matrix(table: Table) -> Matrix:
    """Gene names that became dates give way to stable ids, or are refused."""
    described, samples = _split_columns(table)
    features, notes = intact_names(table, described[0], described)
    symbols = None
    if column := next(filter(_SYMBOL.fullmatch, described[1:]), None):
        symbols, more = intact_names(table, column, described)
        notes += more
    return _matrix(table, samples, features, symbols, notes)


def as_matrix(table: Table) -> Matrix | None:
    """The table as a matrix if it has that shape, however sound its names are."""
    features = list(table.text(_names_first(table)[0]))
    names = [name for name in features if not is_rewritten(name)]
    if len(set(names)) < 0.9 * len(names) or any(
        "." in name and cells.is_number(name) for name in names[:50]
    ):
        return None
    try:
        return _matrix(table, _split_columns(table)[1], features, None, [])
    except DataError:
        return None


def _names_first(table: Table) -> list[str]:
    """Where the genes stand last, the first column is a sample like the others."""
    first, last = table.header[0], table.header[-1]
    is_moved = (
        (_SYMBOL.fullmatch(last) or holds_stable_ids(table, last))
        and not _NAMES.search(first)
        and cells.mostly_numbers(table.text(first))
        and list(table.text(first)[:3]) not in (["0", "1", "2"], ["1", "2", "3"])
    )
    return [last, *table.header[:-1]] if is_moved else table.header


def _split_columns(table: Table) -> tuple[list[str], list[str]]:
    """The first column names the features. Others that describe them stand before or after the samples."""

    def describes(column: str) -> bool:
        return bool(_POSITION.fullmatch(column) or NUMERIC_ID_COLUMN.fullmatch(column))

    header = _names_first(table)
    described, rest = header[:1], header[1:]
    while rest and (describes(rest[0]) or not cells.mostly_numbers(table.text(rest[0]))):
        described.append(rest.pop(0))
    while rest and (describes(rest[-1]) or _SYMBOL.fullmatch(rest[-1]) or holds_stable_ids(table, rest[-1])):
        described.append(rest.pop())
    if len(rest) < 2:
        raise Misfit(f"{table.name} is no matrix: it needs a column of names, then a column for each sample.")
    return described, rest


def _matrix(
    table: Table, samples: list[str], features: list[str], symbols: list[str] | None, notes: list[str]
) -> Matrix:
    counted = [not _UNCOUNTED.fullmatch(feature) for feature in features]
    values = {sample: list(compress(table.numbers(sample), counted)) for sample in samples}
    symbols = symbols and list(compress(symbols, counted))
    return Matrix(list(compress(features, counted)), symbols, values, table.complete, notes)
