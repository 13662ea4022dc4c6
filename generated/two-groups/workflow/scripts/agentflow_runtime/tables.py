"""Read tables as people save them. The planner and the jobs both read through here."""

import csv
import gzip
import io
import itertools
import math
import re
import unicodedata
import zipfile
import zlib
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

from . import cells
from .errors import DataError, Misfit, some
from .tsv import unguard

GZIP_MAGIC = b"\x1f\x8b"
WORKBOOK_MAGIC = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
MAX_WORKBOOK_BYTES = 500_000_000
# What spreadsheets and instruments write; among all there are, a short file fits many.
_ENCODINGS = [
    "ascii",
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-32",
    "cp1252",
    "cp1250",
    "cp1251",
    "cp932",
    "gb18030",
    "big5",
    "cp949",
]
_SUMMARY_ROW = re.compile(r"(grand )?totals?:?|sum:?|mean:?|average:?", re.IGNORECASE)
_FULL_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}
_UNIT = re.compile(
    r"[(\[].*[)\]]|-|%|units?|years?|months?|weeks?|days?|[kmµn]?g|[cm]m|mmHg|[kmµun]?(g|mol)/\w+|", re.I
)
_SEARCHED_ROWS = 200
_FEWEST_LINES = 6
MAX_SAMPLE_BYTES = 30_000_000


@dataclass
class Table:
    """Every cell is text. `lines` holds each row's line number, for messages."""

    name: str
    header: list[str]
    rows: list[list[str]]
    lines: list[int]
    complete: bool = True
    notes: list[str] = field(default_factory=list)

    @cached_property
    def _columns(self) -> dict[str, tuple[str, ...]]:
        return dict(zip(self.header, zip(*self.rows, strict=True), strict=False))

    @cached_property
    def _mark(self) -> str | None:
        return cells.decimal_mark(self.rows[:_SEARCHED_ROWS])

    def text(self, column: str) -> tuple[str, ...]:
        if column not in self._columns and column not in self.header:
            raise Misfit(f"{self.name} has no column {column!r}. It has {some(self.header, 25)}.")
        return self._columns.get(column, ())

    def levels(self, column: str) -> list[str | None]:
        level_of = cells.levels_of(set(self.text(column)))
        return [level_of[cell] for cell in self.text(column)]

    def type_of(self, column: str) -> Literal["integer", "number", "text"]:
        """Raises DataError for a column of numbers with a cell that cannot be read."""
        distinct = set(self.text(column))
        if not cells.mostly_numbers(distinct) or cells.holds_codes(column, distinct):
            return "text"
        whole = all(math.isnan(number) or number.is_integer() for number in set(self.numbers(column)))
        return "integer" if whole else "number"

    def numbers(self, column: str) -> list[float]:
        """The column as numbers, with NaN where a value is missing."""
        text = self.text(column)
        try:
            number_of = cells.read_numbers(text, self._mark)
        except DataError as error:
            at = (
                line for line, cell in zip(self.lines, text, strict=True) if str(error).startswith(repr(cell))
            )
            line = next((f", line {number}" for number in at), "")
            raise type(error)(f"{self.name}{line}, column {column!r}: {error}") from error
        return [number_of[cell] for cell in text]


def read_bytes(path: Path, limit: int = -1) -> bytes:
    """The file's first bytes, unpacked if it is gzip."""
    try:
        with path.open("rb") as file:
            return (gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == GZIP_MAGIC else file).read(limit)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise DataError(f"{path.resolve().name} is damaged or cut short ({error}). Copy it again.") from error


def decode(data: bytes, name: str) -> str:
    import chardet

    encoding = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None or "\0" in (text := data.decode(encoding, errors="replace")):
        raise DataError(f"{name} is not text in a known encoding. Save it as UTF-8.")
    return unicodedata.normalize("NFC", text)


def read_table(path: Path, limit: int = -1) -> Table:
    """Read a delimited text file or a workbook; with `limit`, only about that many bytes of it."""
    name = path.resolve().name
    data = read_bytes(path, limit)
    if data.startswith(WORKBOOK_MAGIC):
        return _find_table(name, *_workbook_rows(path, name, limit))
    while len(data) == limit < MAX_SAMPLE_BYTES and data.count(b"\n") < _FEWEST_LINES:
        limit *= 4  # A table so wide that the sample holds hardly a row.
        data = read_bytes(path, limit)
    complete = len(data) != limit
    text = decode(data if complete else data[: data.rfind(b"\n")], name)
    return _find_table(name, _text_rows(text, name, complete), complete)


def _delimiter(text: str) -> str:
    lines = (line for line in io.StringIO(text[:500_000], newline=None) if line.strip() and line[0] != "#")
    sample = "".join(itertools.islice(lines, 40))
    # Words hold spaces, so a space separates columns only where nothing else does.
    candidates = [mark for mark in "\t,;|" if sample.count(mark) >= sample.count("\n") / 2] or [" "]
    if len(candidates) == 1:
        return candidates[0]
    from clevercsv import Detector

    dialect = Detector().detect(sample[:30_000], delimiters=candidates)
    return dialect.delimiter if dialect and dialect.delimiter else candidates[0]


def _text_rows(text: str, name: str, complete: bool) -> list[tuple[int, list[str]]]:
    text = text.rstrip("\x1a")
    delimiter = _delimiter(text)
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    clean = str.strip if text.isascii() and "'" not in text else lambda cell: unguard(_narrow(cell).strip())
    rows, line = [], 1
    try:
        for row in reader:
            if reader.line_num > line and complete and any(cell.count(delimiter) > 1 for cell in row):
                _refuse_open_quote(row, name, line)
            rows.append((line, list(map(clean, row))))
            line = reader.line_num + 1
    except csv.Error as error:
        raise DataError(f"{name}, line {line}: {error}. Is a quotation mark left open?") from error
    return rows


def _refuse_open_quote(row: list[str], name: str, line: int) -> None:
    """A quote that is never closed swallows the rows after it, up to the end of the file."""
    if row[-1].endswith("\n") and row[-1].count("\n") > 1:
        raise DataError(f"{name}, line {line}: a quotation mark is opened and never closed.")


def _workbook_rows(path: Path, name: str, limit: int) -> tuple[list[tuple[int, list[str]]], bool]:
    from python_calamine import CalamineError, CalamineWorkbook

    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            if sum(item.file_size for item in archive.infolist()) > MAX_WORKBOOK_BYTES:
                raise DataError(f"{name} unpacks to over {MAX_WORKBOOK_BYTES:,} bytes. Save it as CSV.")
    try:
        with path.open("rb") as file:
            workbook = CalamineWorkbook.from_filelike(file)
            sheets = [workbook.get_sheet_by_name(title) for title in workbook.sheet_names]
    except CalamineError as error:
        raise DataError(f"{name} cannot be read as a workbook: {error}") from error
    filled = [sheet for sheet in sheets if sheet.height > 1 and sheet.width > 1] or sheets[:1]
    if len(filled) > 1:
        titles = some(sheet.name for sheet in filled)
        raise DataError(
            f"{name} has tables on several sheets ({titles}). Save the one you mean as its own file."
        )
    sheet = filled[0]
    most = sheet.height if limit < 0 else max(20, limit // (8 * max(1, sheet.width)))
    values = sheet.to_python(skip_empty_area=False, nrows=None if most >= sheet.height else most)
    rows = [(number, [_cell_text(value) for value in row]) for number, row in enumerate(values, 1)]
    return rows, most >= sheet.height


def _cell_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value).upper() if isinstance(value, bool) else _narrow(str(value)).strip()


def _narrow(cell: str) -> str:
    return cell.translate(_FULL_WIDTH)


def _filled(row: list[str]) -> int:
    return len(row) - row.count("")


def _find_table(name: str, numbered: list[tuple[int, list[str]]], complete: bool) -> Table:
    """Pick the header and the data out of titles, comments, empty rows and totals."""
    numbered = [(line, row) for line, row in numbered if any(row) and not row[0].startswith("```")]
    if not numbered:
        raise DataError(f"{name} is empty.")
    start = _header_position([row for _, row in numbered[:_SEARCHED_ROWS]])
    header, body = numbered[start][1], numbered[start + 1 :]
    if _looks_like_data(header, [row for _, row in body[:_SEARCHED_ROWS]]):
        raise DataError(f"{name} seems to have no header: its first row looks like data. Name the columns.")
    notes = []
    if len(body) > 1 and all(map(_UNIT.fullmatch, body[0][1])) and any(map(cells.is_number, body[1][1])):
        notes.append(f"Line {body.pop(0)[0]} of {name} holds units, not data, and was left out.")
    while complete and body and _is_footer(body[-1][1], header):
        line, row = body.pop()
        notes.append(f"Line {line} of {name} is a total or a note, not data, and was left out.")
    body = [
        (line, row) for line, row in body if row != header and not (row[0][:1] == "#" and _filled(row) == 1)
    ]
    if body and all(len(row) == len(header) + 1 for _, row in body) and any(row[-1] for _, row in body):
        header = ["", *header]  # R writes no heading over its row names.
    width = len(header)
    if short := [str(line) for line, row in body if len(row) < _filled(header)]:
        notes.append(f"In {name}, the last cell is absent, and read as empty, on line {some(short)}.")
    for line, row in body:
        if any(row[width:]) or (len(row) < width - 1 and len(row) < _filled(header)):
            raise DataError(
                f"{name}, line {line}: {len(row)} cells, but the header has {width}. Correct that row."
            )
        row[width:] = []
        row += [""] * (width - len(row))
    kept = [i for i in range(width) if header[i] or any(row[i] for _, row in body)]
    rows = [row if len(kept) == width else [row[i] for i in kept] for _, row in body]
    return Table(name, _names([header[i] for i in kept], name), rows, [n for n, _ in body], complete, notes)


def _header_position(rows: list[list[str]]) -> int:
    widths = Counter(_filled(row) for row in rows if not row[0].startswith("#"))
    usual = max(widths, key=lambda width: (widths[width], width), default=1)
    for position, row in enumerate(rows[:-1]):
        following = rows[position + 1]
        if row[0].startswith("#"):
            # A commented header is as wide as the data, which follows at once.
            if len(row) == len(following) > 1 and _filled(row) >= usual and not following[0].startswith("#"):
                return position
        elif _filled(row) >= usual or (
            _filled(row) == usual - 1 and (not row[0] or len(row) == usual - 1 > 1)
        ):
            return position
        elif len(row) == len(following) and _filled(row) > max(1, usual / 2) and not row[0].endswith(":"):
            return position  # A header with a gap, as a title has few cells.
    return 0


def _looks_like_data(header: list[str], rows: list[list[str]]) -> bool:
    """Numbers can name samples or time points, but not beside a word that is also a value of its column."""
    numbers = [cell for cell in header if cells.is_number(cell)]
    if len(numbers) == len(header):
        return any("." in cell for cell in numbers)
    words = {(position, cell) for position, cell in enumerate(header) if cell and cell not in numbers}
    return bool(numbers) and any(words & set(enumerate(row)) for row in rows if row != header)


def _is_footer(row: list[str], header: list[str]) -> bool:
    if _SUMMARY_ROW.fullmatch(next(filter(None, row))):
        return True
    return len(header) > 1 and _filled(row) == 1 and (" " in row[0] or row[0].startswith("#"))


def _names(header: list[str], name: str) -> list[str]:
    names = [
        " ".join(cell.split()) or ("row_name" if i == 0 else f"column_{i + 1}")
        for i, cell in enumerate(header)
    ]
    if repeated := [column for column, count in Counter(names).items() if count > 1]:
        raise DataError(f"{name} has more than one column named {some(repeated)}. Give each its own name.")
    return names
