"""Which files a question names."""

import glob
import os
import re
from dataclasses import dataclass
from pathlib import Path

from agentflow.model.errors import Refused, suggest

_ENDINGS = "csv|tsv|txt|tab|xlsx?|ods|f(ast)?q|f(ast|n)?a|[bs]am|cram|[vb]cf|gtf|gff3?|bed|h5(ad)?|maf|gmt|gct|rds|gz"
_LOOKS_LIKE_FILE = re.compile(rf".*[^.]\.({_ENDINGS})|[^/]+/", re.IGNORECASE)
_ENCLOSED = re.compile(
    r"\"([^\"\n]+)\"|(?<!\w)'([^'\n]+)'(?!\w)|`([^`\n]+)`|\{([^{}\n]+)\}|“([^”\n]+)”|‘([^’\n]+)’"
)
_TOKEN = re.compile(r"[^\s,;:()\"“”‘’`{}、，。；：（）]+")
_ASCII_TOKEN = re.compile(r"[A-Za-z0-9_./*~-]+")
_MORE = re.compile(r"[\s,;)]*(and so (on|forth)|etc\b|and the (rest|others|like)|\.\.\.|…)", re.IGNORECASE)
_WANTED_OUTPUT = re.compile(
    r"\b(sav|writ|export|output|stor|nam|call it)\w*\b[^.;]{0,50}\b(as|to|in|into|it) $", re.I
)


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    paths: tuple[Path, ...]
    and_so_on: bool = False


def find_mentions(question: str, folder: Path, given: list[Path]) -> list[Mention]:
    """Files are looked for relative to the question, then in the folders and arguments named."""
    found: list[Mention] = []
    unresolved: list[tuple[int, int]] = []

    def is_free(start: int, end: int) -> bool:
        return not any(start < other.end and other.start < end for other in found)

    def take(start: int, end: int, paths: list[Path]) -> None:
        found.append(Mention(start, end, tuple(paths), bool(_MORE.match(question, end))))

    for start, end, enclosed in _candidates(question, folder):
        if is_free(start, end):
            name = question[start:end]
            paths = _resolve(name, folder)
            if paths and (enclosed or not name.isalpha() or _is_meant_as_path(question, start, end)):
                take(start, end, paths)
            elif _LOOKS_LIKE_FILE.fullmatch(name) and not _WANTED_OUTPUT.search(question[:start]):
                unresolved.append((start, end))
    for start, end in sorted(unresolved, key=lambda span: span[1] - span[0]):
        known = [*given, *(path for mention in found for path in mention.paths)]
        name = question[start:end]
        paths = [path for path in known if path.name == name.rstrip("/")]
        homes = dict.fromkeys(path if path.is_dir() else path.parent for path in known)
        paths = paths or [path for home in homes for path in _resolve(name, home)]
        if paths and is_free(start, end):
            take(start, end, paths)
    for start, end in unresolved:
        # Names such as sample_R1.fastq.gz may only illustrate a folder's naming.
        if is_free(start, end) and not _illustrates(question[start:end], found, given):
            name = question[start:end]
            hint = suggest(name, sorted(entry for entry in os.listdir(folder) if not entry.startswith(".")))
            raise Refused(f"The question names {name}, which is not in {folder}. {hint}")
    return sorted(found, key=lambda mention: mention.start)


def _candidates(question: str, folder: Path) -> list[tuple[int, int, bool]]:
    """Stretches that may name a file, the surest first."""
    spans = [(*match.span(match.lastindex or 0), True) for match in _ENCLOSED.finditer(question)]
    odd_names = (name for name in os.listdir(folder) if not _ASCII_TOKEN.fullmatch(name) and name in question)
    for name in sorted(odd_names, key=len, reverse=True):
        spans += [
            (*match.span(), True)
            for match in re.finditer(re.escape(name) + r"(/[^\s,;)]*[^\s,;).])?", question)
        ]
    for pattern in (_TOKEN, _ASCII_TOKEN):
        for match in pattern.finditer(question):
            text = match[0].rstrip(".?!'")
            start = match.start() + len(text) - len(text.lstrip("'"))
            spans.append((start, match.start() + len(text), False))
    return [span for span in spans if question[span[0] : span[1]].strip("./*~ ")]


def _resolve(name: str, folder: Path) -> list[Path]:
    path = folder / os.path.expanduser(name)
    if os.path.exists(path):
        return [Path(os.path.normpath(path))]
    if "*" in name and ("/" in name or "." in name):
        matches = glob.glob(os.path.expanduser(name).replace("**", "*"), root_dir=folder)
        return sorted(Path(os.path.normpath(folder / match)) for match in matches)
    return []


def _is_meant_as_path(question: str, start: int, end: int) -> bool:
    """A plain word such as reference is a folder only when the sentence says so."""
    before = re.search(r"\b(folder|directory|(are|is|files|reads|data) (in|under)) $", question[:start], re.I)
    return bool(before or re.match(r" (folder|directory)\b", question[end:], re.IGNORECASE))


def _illustrates(name: str, found: list[Mention], given: list[Path]) -> bool:
    has_folder = any(path.is_dir() for path in [*given, *(p for mention in found for p in mention.paths)])
    return has_folder and bool(re.match(r"(?i:sample(name|id)?|name|id|x+)?[_.*]|<", name))
