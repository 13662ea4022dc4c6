"""What a file is, by content and from a bounded read."""

import re
from pathlib import Path

from agentflow.inputs import genomics, single_cell
from agentflow.inputs.profile import table_facts
from agentflow.model.facts import FileFacts
from agentflow.runtime.errors import DataError
from agentflow.runtime.tables import WORKBOOK_MAGIC, read_bytes

HEAD_BYTES = 16_384
_OTHER_PACKERS = {b"BZh": "bzip2", b"\xfd7zXZ": "xz", b"\x28\xb5\x2f\xfd": "zstd"}
_GFF_LINE = re.compile(r"([^\t]+\t){3}\d+\t\d+\t[^\t]+\t[-+.?]\t[012.]\t(.*)")
_BED_LINE = re.compile(r"[^\t ]+\t(\d+)\t(\d+)(\t|$)")


def sniff(path: Path) -> FileFacts:
    if path.is_dir():
        return single_cell.folder_facts(path)
    if not path.is_file():
        raise DataError(f"{path} is not a regular file.")
    head = read_bytes(path, HEAD_BYTES)
    if not head.strip():
        raise DataError(f"{path} is empty.")
    try:
        return _facts(path, head)
    except (OSError, ValueError, KeyError) as error:
        raise DataError(f"{path} is damaged and cannot be read: {error}") from error


def _facts(path: Path, head: bytes) -> FileFacts:
    for magic, packer in _OTHER_PACKERS.items():
        if head.startswith(magic):
            raise DataError(f"{path} is packed with {packer}. Unpack it, or pack it with gzip.")
    if head.startswith(b"\x89HDF"):
        return single_cell.hdf5_facts(path)
    if head.startswith((b"BAM\1", b"CRAM")) or re.match(rb"@(HD|SQ|RG|PG)\t", head):
        return genomics.alignment_facts(path)
    if head.startswith((b"BCF\2", b"##fileformat=VCF")):
        return genomics.variant_facts(path)
    if head.startswith(WORKBOOK_MAGIC):
        return table_facts(path, "excel")
    is_wide_text = head.startswith((b"\xff\xfe", b"\xfe\xff")) or re.match(rb"([^\0]\0){4}", head)
    if b"\0" in head and not is_wide_text:
        raise DataError(f"{path} is in no format that agentflow knows.")
    # These formats are ASCII, and only their shape matters here.
    text = head.removeprefix(b"\xef\xbb\xbf").decode("latin-1").lstrip()
    if text.startswith("@"):
        return genomics.read_facts(path, text.splitlines())
    if text.startswith(">"):
        return genomics.sequence_facts(text.splitlines())
    lines = [line for line in text.splitlines() if line and not line.startswith(("#", "track ", "browser "))]
    if text.startswith("##gff-version") or (lines and _GFF_LINE.match(lines[0])):
        return genomics.annotation_facts(lines, declared_gff3=text.startswith("##gff-version 3"))
    spans = [_BED_LINE.match(line) for line in lines[:-1] or lines]
    if spans and all(span and int(span[1]) <= int(span[2]) for span in spans):
        return genomics.region_facts(lines)
    return table_facts(path, "text")
