"""Whether a matrix holds raw counts. Rounding hides the fractions of normalised values, but not their lack of noise."""

import math
from collections import Counter

from .errors import DataError, some
from .matrices import Matrix, require_matrix
from .tables import Table

FRACTIONS = "some values are fractions"
FEWEST_FEATURES = 50
LARGEST_LOG = 30


def require_counts(table: Table, estimated: bool) -> Matrix:
    matrix = require_matrix(table)
    reason = why_not_counts(matrix)
    if reason and not (reason == FRACTIONS and estimated):
        raise DataError(
            f"{table.name} does not hold raw counts: {reason}. Supply the counts from before normalisation."
        )
    if reason:
        matrix.notes.append("The counts are estimates with fractions, and were rounded.")
    if twice := [name for name, count in Counter(matrix.features).items() if count > 1]:
        raise DataError(f"{table.name} lists genes twice: {some(map(repr, twice))}. Use unique ids.")
    if table.complete and (empty := [name for name, column in matrix.values.items() if max(column) <= 0.5]):
        raise DataError(f"{some(empty)} has no reads in {table.name}.")
    return matrix


def why_not_counts(matrix: Matrix) -> str:
    """What shows that these are not raw counts, or nothing."""
    values = set().union(*matrix.values.values())
    if any(map(math.isnan, values)):
        return "some values are missing"
    if min(values, default=0) < 0:
        return "some values are negative"
    if max(values, default=0) <= LARGEST_LOG and _vary_less_than_counts(matrix):
        return f"no value is above {LARGEST_LOG} and they vary less than counts can, as logarithms do"
    whole = all(value.is_integer() for value in values)
    totals = [sum(column) for column in matrix.values.values()]
    is_downsampled = whole and len(set(totals)) == 1
    if matrix.complete and len(matrix.features) > FEWEST_FEATURES and not is_downsampled:
        if all(abs(total - 1e6) < 3e3 for total in totals):
            return "every sample adds up to one million, as in TPM or CPM"
        if max(totals) - min(totals) < len(matrix.features) / 2 and _closer_than_chance(totals):
            return f"every sample adds up to nearly {totals[0]:,.0f}, closer than counting allows, as after scaling"
    return "" if whole else FRACTIONS


def _closer_than_chance(totals: list[float]) -> bool:
    """Even libraries of one depth would differ by Poisson noise."""
    mean, half_df = sum(totals) / len(totals), (len(totals) - 1) / 2
    chi_square = sum((total - mean) ** 2 for total in totals) / mean
    if not chi_square:
        return True
    # An upper bound on the lower tail of chi-square, for planning cannot wait for SciPy to load.
    return half_df * math.log(chi_square / 2) - math.lgamma(half_df + 1) < math.log(1e-3)


def _vary_less_than_counts(matrix: Matrix) -> bool:
    """The variance of a count is at least its mean. Rows near zero cannot tell."""
    size = len(matrix.values)
    rows = [
        (row, mean) for row in zip(*matrix.values.values(), strict=True) if (mean := sum(row) / size) >= 2
    ]
    df = len(rows) * (size - 1)
    return df >= 100 and sum((value - mean) ** 2 / mean for row, mean in rows for value in row) < df / 2
