"""Join samples by name, never by position, and notice subjects that occur twice."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass

from .errors import DataError, some
from .tables import Table

_SUBJECT = re.compile(
    r"id|(patient|pat|pt|subject|subj|participant|person|individual|donor|animal|mouse|rat|sample|specimen"
    r"|bcr_patient)[ _.-]?(id|no|nr|number|name|code|barcode)?|(case|record|study)[ _.-]?(id|no|number)"
    r"|pair([ _.-]?(id|no))?|pid|barcode|usubjid|mrn",
    re.IGNORECASE,
)
# TCGA's barcodes name the patient first and the tissue after.
_BARCODE = re.compile(r"(TCGA[-.]\w\w[-.]\w{4})[-.]\d\d.*")


@dataclass(frozen=True)
class Match:
    """For each name, the row of the sheet that describes it."""

    column: str
    row_of: dict[str, int]
    note: str = ""


def is_subject_column(name: str) -> bool:
    return bool(_SUBJECT.fullmatch(name))


def subject_of(identifier: str) -> str:
    barcode = _BARCODE.fullmatch(identifier)
    return barcode[1] if barcode else identifier


def match_names(names: Sequence[str], sheet: Table) -> Match | None:
    """Find the sheet's column that names exactly these samples."""
    for simplify in (list, _as_r_writes, _without_affixes):
        wanted = simplify(names)
        found: list[Match] = []
        for column in sheet.header:
            listed = list(dict.fromkeys(sheet.text(column)))
            keys = dict(zip(simplify(listed), listed, strict=True))
            if len(names) == len(listed) == len(set(wanted)) and set(wanted) == set(keys):
                first_row = {cell: row for row, cell in reversed(list(enumerate(sheet.text(column))))}
                row_of = {name: first_row[keys[key]] for name, key in zip(names, wanted, strict=True)}
                pairs = (
                    (name, keys[key]) for name, key in zip(names, wanted, strict=True) if name != keys[key]
                )
                note = next((f"Sample names differ in {sheet.name}: {a} was matched to {b}, and the rest "
                             "likewise." for a, b in pairs), "")  # fmt: skip
                found.append(Match(column, row_of, note))
        if found and all(match.row_of == found[0].row_of for match in found):
            return found[0]
    return None


def require_match(names: Sequence[str], source: str, sheet: Table) -> Match:
    if match := match_names(names, sheet):
        return match
    column = max(sheet.header, key=lambda name: len(set(sheet.text(name)) & set(names)))
    listed = dict.fromkeys(sheet.text(column))
    known = set(names)
    if known == set(listed):
        raise DataError(
            f"Several columns of {sheet.name} hold the names of the samples in {source}, in different rows. "
            "Keep only the one that is right."
        )
    raise DataError(
        f"The samples in {source} and {sheet.name} (column {column!r}) do not match. "
        f"Only in {source}: {some(name for name in names if name not in listed) or 'none'}. "
        f"Only in {sheet.name}: {some(name for name in listed if name not in known) or 'none'}. "
        "Make the two agree; no sample is dropped or matched by position."
    )


def _as_r_writes(names: Sequence[str]) -> list[str]:
    return [re.sub(r"^x(?=\d)", "", re.sub(r"[\W_]", ".", name.lower())) for name in names]


def _without_affixes(names: Sequence[str]) -> list[str]:
    """Strip what all names share, but never down to bare numbers: those match by mere position."""
    keys = _as_r_writes(names)
    prefix = os.path.commonprefix(keys).rstrip("0123456789")
    suffix = os.path.commonprefix([key[::-1] for key in keys]).rstrip("0123456789")
    trimmed = [key[: len(key) - len(suffix)] for key in keys]
    if any(key[len(prefix) :].strip("0123456789.") for key in trimmed):
        return [key[len(prefix) :] for key in trimmed]
    last_word = re.split(r"\.(?=.)", prefix)[-1]
    return [last_word + key[len(prefix) :] for key in trimmed]


def groups_from_names(names: Sequence[str]) -> list[str] | None:
    """Groups for names such as WT_1, WT_2, KO_1 and KO_2; None unless each group has replicates."""
    groups = [
        re.sub(r"[._ -]*(rep(licate)?[._ -]?|(?<=[._ -])r)?\d+$", "", name, flags=re.I) for name in names
    ]
    distinct = set(groups)
    return (
        groups if all(groups) and 1 < len(distinct) <= 20 and min(map(groups.count, distinct)) > 1 else None
    )
