"""Samples, mates and lanes, from a sheet or from file names."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from agentflow.inputs.profile import profile
from agentflow.model.facts import FileFacts, Sheet
from agentflow.runtime.errors import DataError, some
from agentflow.runtime.names import groups_from_names, is_subject_column, match_names, require_match
from agentflow.runtime.samples import FILE_COLUMNS, Samples
from agentflow.runtime.tables import Table

_ENDING = re.compile(r"(\.(sorted|markdup|dedup))*(\.(f(ast)?q|txt|[bs]am|cram))?(\.gz)?$", re.IGNORECASE)
_MATE_MARKS = [
    re.compile(
        r"(?P<before>.*?)[._-]?(?<![A-Za-z])(?:R|read)(?P<mate>[12])(?P<after>([._-].*)?)", re.IGNORECASE
    ),
    re.compile(r"(?P<before>.+)[._-](?P<mate>left|right|fwd|rev|forward|reverse)(?P<after>)", re.IGNORECASE),
    re.compile(r"(?P<before>.+)[._-](?P<mate>[12])(?P<after>([._][A-Za-z].*)?)"),
    re.compile(r"(?P<before>.*[^A-Z._-])[._-]?(?P<mate>[FR])(?P<after>)"),
]
_FIRST_MATE = {"1", "left", "fwd", "forward", "f"}
_LANE = re.compile(
    r"(?P<sample>.+?)(_S\d+)?[._-](?P<lane>L0\d\d|[Ll]ane[._-]?\d+)(?P<chunk>_\d{3})?(?P<rest>.*)"
)
_SAMPLE_COLUMN = re.compile(r"sample[ _.-]?(id|name)?", re.IGNORECASE)
_UNIT_COLUMN = re.compile(r"unit([ _]?name)?|lane|run", re.IGNORECASE)
_NOT_A_SAMPLE = re.compile(r"^Undetermined_|_I[12](_\d{3})?\.f", re.IGNORECASE)

Files = dict[Path, FileFacts]


@dataclass(frozen=True)
class _Unit:
    sample: str
    unit: str
    files: tuple[Path, ...]


def mate_of(path: Path) -> tuple[str, int]:
    """The name that both mates share, and which of them this is (0 if the name does not say)."""
    stem = _ENDING.sub("", path.name)
    for mark in _MATE_MARKS:
        if match := mark.fullmatch(stem):
            shared = (match["before"] + match["after"]).lstrip("._-") or path.parent.name
            return shared, 1 if match["mate"].lower() in _FIRST_MATE else 2
    return stem, 0


def file_columns(sheet: Table, folder: Path, files: list[Path]) -> dict[str, list[Path | None]]:
    """The sheet's columns that list sequence files, each cell as a path."""
    by_name: dict[str, list[Path]] = defaultdict(list)
    for path in files:
        by_name[path.name].append(path)
    columns: dict[str, list[Path | None]] = {}
    for column in sheet.header:
        listed = [cell if cell != "NA" else "" for cell in sheet.text(column)]
        if any(listed) and all(
            re.search(r"\.(f(ast)?q|[bs]am|cram)(\.gz)?$", cell, re.I) for cell in listed if cell
        ):
            columns[column] = [
                _listed_file(cell, folder, by_name, sheet.name) if cell else None for cell in listed
            ]
    return columns


def _listed_file(cell: str, folder: Path, by_name: dict[str, list[Path]], sheet: str) -> Path:
    path = Path(os.path.normpath(folder / cell))
    if path.is_file():
        return path
    if len(same_name := by_name.get(path.name, [])) == 1:
        return same_name[0]
    raise DataError(f"{sheet} lists {cell}, which cannot be found.")


def describes(sheet: Table, folder: Path, files: Files) -> bool:
    """Whether the table is about these files, even if it disagrees with them in places."""
    if file_columns(sheet, folder, list(files)):
        return True
    names = list(dict.fromkeys(unit.sample for unit in _units_from_names(files, [])))
    return bool(match_names(names, sheet)) or any(
        set(sheet.text(column)) & set(names) for column in sheet.header
    )


def build_sheet(files: Files, base: Path, sheet: Table | None, folder: Path) -> tuple[Sheet, list[str]]:
    notes: list[str] = []
    columns = ("fq1", "fq2") if next(iter(files.values())).type.kind == "reads" else ("file",)
    if sheet and (listed := file_columns(sheet, folder, list(files))):
        units, extras = _units_from_sheet(sheet, listed, files, notes)
    else:
        units = _units_from_names(files, notes)
        extras = _describe(units, sheet, notes)
    _check_units(units, files)
    rows = []
    for unit, extra in zip(units, extras, strict=True):
        paths = [os.path.relpath(path, base) for path in unit.files]
        own = {"sample": unit.sample, "unit": unit.unit} | dict(zip(columns, [*paths, ""], strict=False))
        rows.append(
            own
            | {
                f"sheet_{key}" if key in own or key in FILE_COLUMNS else key: cell
                for key, cell in extra.items()
            }
        )
    return sheet_of(rows, columns), notes


def sheet_of(rows: list[dict[str, str]], columns: tuple[str, ...]) -> Sheet:
    header, cells = Samples(rows, None, None).per_sample()
    return Sheet(
        rows, columns, profile(Table("the sample sheet", header, cells, list(range(2, len(cells) + 2))))
    )


def _units_from_names(files: Files, notes: list[str]) -> list[_Unit]:
    paths = sorted(path for path in files if not _NOT_A_SAMPLE.search(path.name))
    if skipped := sorted(path.name for path in files.keys() - set(paths)):
        notes.append(
            f"Index reads and undetermined reads are not samples and were left out: {some(skipped)}."
        )
    if not paths:
        raise DataError("There are only index reads and undetermined reads.")
    if files[paths[0]].type.kind != "reads":
        names = [str(files[path].details.get("_sample", "")) for path in paths]
        if not all(names) or len(set(names)) < len(names):
            names = [_ENDING.sub("", path.name) for path in paths]
        return [_Unit(name, "", (path,)) for name, path in zip(names, paths, strict=True)]
    libraries = _pair_mates(paths, files, notes)
    same_name = Counter(name for name, _ in libraries)
    # With a folder for each sample, the files in all of them may be called the same.
    named = [
        (name if same_name[name] == 1 else f"{mates[0].parent.name}_{name}", mates)
        for name, mates in libraries
    ]
    units = []
    for name, mates in named:
        if lane := _LANE.fullmatch(name):
            unit = lane["lane"] + (lane["chunk"] or "").removesuffix("_001")
            units.append(_Unit(lane["sample"] + lane["rest"], unit, mates))
        else:
            units.append(_Unit(re.sub(r"(_S\d+)?_001$", "", name) if len(mates) == 2 else name, "", mates))
    if len({unit.sample for unit in units}) < len(units):
        notes.append("Files that differ only in their lane number are taken as one sample, and merged.")
    return units


def _are_mates(paths: Sequence[Path], files: Files) -> bool:
    first, second = (set(str(files[path].details["_first_reads"]).split()) for path in paths)
    return bool(first & second)


def _pair_mates(paths: list[Path], files: Files, notes: list[str]) -> list[tuple[str, tuple[Path, ...]]]:
    groups: dict[tuple[Path, str], list[tuple[int, Path]]] = defaultdict(list)
    for path in paths:
        name, mate = mate_of(path)
        groups[path.parent, name].append((mate, path))
    pairs = [[path for _, path in sorted(members)] for members in groups.values() if len(members) == 2]
    agreeing = [pair for pair in pairs if _are_mates(pair, files)]
    says_mate = any(mark.fullmatch(_ENDING.sub("", path.name)) for path in paths for mark in _MATE_MARKS[:2])
    if not agreeing and not says_mate:
        if pairs:
            notes.append(
                "Files ending in 1 and 2 hold different reads, so they are single-end samples, not mates."
            )
        return [(_ENDING.sub("", path.name), (path,)) for path in paths]
    libraries = []
    for (_, name), members in groups.items():
        mates = sorted(mate for mate, _ in members)
        if mates not in ([0], [1, 2]) and (mates != [1] or pairs):
            raise DataError(
                f"{some(path.name for _, path in members)}: a mate is missing, or there is one too many. "
                "Correct the folder, or list the files in a sheet with the columns sample, fq1 and fq2."
            )
        libraries.append((name, tuple(path for _, path in sorted(members))))
    return libraries


def _describe(units: list[_Unit], sheet: Table | None, notes: list[str]) -> list[dict[str, str]]:
    names = list(dict.fromkeys(unit.sample for unit in units))
    if sheet is None:
        if not (groups := groups_from_names(names)):
            return [{} for _ in units]
        notes.append(
            f"With no sample sheet, the column group comes from the file names: {some(dict.fromkeys(groups))}."
        )
        group_of = dict(zip(names, groups, strict=True))
        return [{"group": group_of[unit.sample]} for unit in units]
    match = require_match(names, "the file names", sheet)
    if len(names) < len(sheet.rows):
        raise DataError(
            f"{sheet.name} lists a sample twice. List each once, or add columns that name the files."
        )
    notes += filter(None, [match.note])
    rows = (dict(zip(sheet.header, sheet.rows[match.row_of[unit.sample]], strict=True)) for unit in units)
    return [{key: cell for key, cell in row.items() if key != match.column} for row in rows]


def _units_from_sheet(
    sheet: Table, listed: dict[str, list[Path | None]], files: Files, notes: list[str]
) -> tuple[list[_Unit], list[dict[str, str]]]:
    others = [column for column in sheet.header if column not in listed]
    if not others or len(listed) > 2:
        raise DataError(f"{sheet.name} needs a column of sample names, and one or two columns of files.")
    sample = _sample_column(sheet, others)
    unit = next(filter(_UNIT_COLUMN.fullmatch, (column for column in others if column != sample)), None)
    rows_of, seen = Counter(sheet.text(sample)), Counter[str]()
    units, extras = [], []
    for number, cells in enumerate(sheet.rows):
        row = dict(zip(sheet.header, cells, strict=True))
        paths = tuple(path for column in sorted(listed) if (path := listed[column][number]))
        if not paths:
            raise DataError(f"{sheet.name}, line {sheet.lines[number]}: no file is listed.")
        seen[row[sample]] += 1
        name = row[unit] if unit else f"run{seen[row[sample]]}" if rows_of[row[sample]] > 1 else ""
        units.append(_Unit(row[sample], name, paths))
        extras.append({column: row[column] for column in others if column not in (sample, unit)})
    if unlisted := sorted(
        path.name for path in files.keys() - {path for unit in units for path in unit.files}
    ):
        notes.append(f"Not listed in {sheet.name}, and so not used: {some(unlisted)}.")
    if len(rows_of) < len(units):
        notes.append(f"Rows of {sheet.name} with the same {sample} are runs of one sample, and are merged.")
    return units, extras


def _sample_column(sheet: Table, columns: list[str]) -> str:
    """Rows with one name are merged, so a column whose names repeat must plainly be meant as the sample."""
    named = [column for column in columns if _SAMPLE_COLUMN.fullmatch(column)]
    unique = [column for column in columns if len(set(sheet.text(column))) == len(sheet.rows)]
    if not named and not unique:
        raise DataError(f"No column of {sheet.name} names each row. Add a column called sample.")
    sample = named[0] if named else max(unique, key=is_subject_column)
    for column in filter(is_subject_column, columns):
        if len(set(zip(sheet.text(sample), sheet.text(column), strict=True))) > len(set(sheet.text(sample))):
            raise DataError(
                f"In {sheet.name}, rows with the same {sample} differ in {column}. Give each sample its own name."
            )
    return sample


def _check_units(units: list[_Unit], files: Files) -> None:
    uses = Counter(path for unit in units for path in unit.files)
    if twice := [path.name for path, count in uses.items() if count > 1]:
        raise DataError(f"{some(twice)} is listed more than once in the sample sheet.")
    for unit in units:
        if len(unit.files) > 1 and not _are_mates(unit.files, files):
            raise DataError(
                f"{unit.files[0].name} and {unit.files[1].name} are not mates: their first reads have different "
                "names. If they are separate samples, list them in a sheet with the columns sample and fq1."
            )
        if unit.unit and files[unit.files[0]].type.kind != "reads":
            raise DataError(f"Sample {unit.sample} has several alignment files. Merge them first.")
