"""From a question and its arguments to the named inputs of a plan."""

import contextlib
import os
import re
from dataclasses import dataclass
from pathlib import Path

from agentflow.inputs.load import PER_SAMPLE_KINDS, SEQUENCE_NAME, Reader, walk
from agentflow.inputs.mentions import find_mentions
from agentflow.inputs.sheet import Files, describes, file_columns, mate_of
from agentflow.model.base import is_name
from agentflow.model.errors import Refused
from agentflow.model.facts import SAMPLES, FileFacts, Input
from agentflow.model.plan import SampleFiles
from agentflow.runtime.errors import DataError, some
from agentflow.runtime.tables import decode

MAX_QUESTION_BYTES = 20_000
MAX_INPUTS = 60
MAX_SHEET_BYTES = 20_000_000


@dataclass(frozen=True)
class Question:
    text: str
    folder: Path
    specs: dict[str, str | SampleFiles]
    inputs: dict[str, Input]
    # Where the text names files, and which input each such stretch belongs to.
    file_spans: list[tuple[int, int, str | None]]


def read_question(path: Path) -> str:
    if path.stat().st_size > MAX_QUESTION_BYTES:
        raise Refused(f"{path} is larger than the limit of {MAX_QUESTION_BYTES:,} bytes. Is it the question?")
    text = "\n".join(decode(path.read_bytes(), path.name).splitlines()).strip()
    if not text:
        raise Refused(f"{path} is empty. Write your question in it, and name your data files.")
    return text


def discover(path: Path, given: list[Path]) -> Question:
    text = read_question(path)
    folder = path.absolute().parent.resolve()
    given = [item.absolute().parent.resolve() / item.name for item in given]
    reader = Reader(folder)
    mentions = find_mentions(text, folder, given)
    named = [item for mention in mentions for item in mention.paths] + given
    files = reader.gather(item for item in named if item != folder / path.name)
    files.pop(folder / path.name, None)
    and_so_on = {item for mention in mentions if mention.and_so_on for item in mention.paths}
    files |= _implied_files(files, and_so_on, reader)
    if not files:
        raise Refused(
            f"The question names no data file in {folder}. Name the files in it, or after it as arguments."
        )
    specs = _name_inputs(files, reader)
    if len(specs) > MAX_INPUTS:
        raise Refused(
            f"{len(specs)} separate files are more than the limit of {MAX_INPUTS}. Name only those needed."
        )
    inputs = reader.load(specs)
    owner = {item: name for name, loaded in inputs.items() for item in loaded.paths}
    spans = [(mention.start, mention.end, owner.get(mention.paths[0])) for mention in mentions]
    return Question(text, folder, specs, inputs, spans)


def _implied_files(files: Files, and_so_on: set[Path], reader: Reader) -> Files:
    """The rest of a folder after "and so on", the mates of named reads, and the files that a sheet lists."""
    sequences = [path for path, facts in files.items() if facts.type.kind in PER_SAMPLE_KINDS]
    continued = {(path.parent, path.suffix) for path in sequences if path in and_so_on}
    mates = {(path.parent, mate_of(path)[0]) for path in sequences if mate_of(path)[1]}
    implied = []
    for folder in dict.fromkeys(path.parent for path in sequences):
        siblings = [path for path in walk(folder, depth=0) if path not in files]
        implied += [
            p for p in siblings if (folder, p.suffix) in continued or (folder, mate_of(p)[0]) in mates
        ]
    kinds = {files[path].type.kind for path in sequences}
    found = {path: facts for path, facts in reader.gather(implied).items() if facts.type.kind in kinds}
    for path in _small_tables(files, has_sequences=bool(sequences)):
        # Beside a count matrix, a sheet may still name the reads, which are long gone and not needed.
        with contextlib.suppress(DataError):
            for column in file_columns(reader.table(path), path.parent, sequences).values():
                found |= reader.gather(filter(None, column))
    return found


def _small_tables(files: Files, has_sequences: bool = True) -> list[Path]:
    """Tables that could be a sample sheet."""
    return [
        path
        for path, facts in files.items()
        if facts.table
        and path.stat().st_size < MAX_SHEET_BYTES
        and (facts.type.facts["matrix"] == "none" or facts.table.complete)
        and (has_sequences or _lists_files(facts))
    ]


def _lists_files(facts: FileFacts) -> bool:
    columns = facts.table.columns if facts.table else ()
    return any(SEQUENCE_NAME.fullmatch(column.identifiers[0]) for column in columns if column.identifiers)


def _name_inputs(files: Files, reader: Reader) -> dict[str, str | SampleFiles]:
    specs: dict[str, str | SampleFiles] = {}
    rest = dict(files)
    for kind in PER_SAMPLE_KINDS:
        if members := {path: rest.pop(path) for path in files if files[path].type.kind == kind}:
            sheets = [
                path for path in _small_tables(rest) if describes(reader.table(path), path.parent, members)
            ]
            if len(sheets) > 1:
                raise Refused(
                    f"{some(path.name for path in sheets)} all describe the samples. Name only one sheet."
                )
            sheet = os.path.relpath(sheets[0], reader.base) if sheets else None
            specs[kind] = SampleFiles(files=_shortest_listing(members, reader), sheet=sheet)
            rest = {path: facts for path, facts in rest.items() if path not in sheets}
    for path, facts in rest.items():
        stem = re.sub(r"[^a-z0-9]+", "_", path.name.lower().split(".")[0])[:28].strip("_")
        stem = stem if is_name(stem) and stem != SAMPLES else facts.type.kind
        candidates = (f"{stem}_{facts.type.format}", *(f"{stem}_{n}" for n in range(2, len(files) + 2)))
        specs[stem if stem not in specs else next(c for c in candidates if c not in specs)] = os.path.relpath(
            path, reader.base
        )
    return specs


def _shortest_listing(members: Files, reader: Reader) -> list[str]:
    """A folder or a pattern where one says the same, so that a plan does not grow with the cohort."""
    common = Path(os.path.commonpath([path.parent for path in members]))
    relative = os.path.relpath(common, reader.base)
    direct = all(path.parent == common for path in members)
    ending = os.path.commonprefix([path.name[::-1] for path in members])[::-1]
    ending = ending[ending.index(".") :] if "." in ending else ""
    plain = not re.search(r"[][*?]", relative + ending)
    if direct and ending and plain and len(members) > 1 and set(common.glob(f"*{ending}")) == members.keys():
        return [os.path.normpath(f"{relative}/*{ending}")]
    if not reader.base.is_relative_to(common) and len(members) > 1:
        inside = [path for path in walk(common) if path in members or SEQUENCE_NAME.fullmatch(path.name)]
        if set(inside) == members.keys():
            return [relative]
    return sorted(os.path.relpath(path, reader.base) for path in members)
