"""Write the size and SHA-256 of every input file."""

import agentflow_runtime.into_log

import hashlib
from pathlib import Path

from agentflow_runtime.job import Job, run

# By link name, which changes with the file: a new sample does not have all the others read again.
KNOWN = Path(".agentflow/checksums")


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def remembered_sha256(link: Path) -> str:
    record = KNOWN / link.name
    if not record.exists() or record.stat().st_mtime < link.stat().st_mtime:
        KNOWN.mkdir(exist_ok=True)
        record.write_text(sha256(link))
    return record.read_text()


def main(job: Job) -> None:
    rows = []
    for name, link in job.gathered("files").items():
        if link.is_dir():
            members = sorted(path for path in link.rglob("*") if path.is_file())
            rows += [
                [f"{name}/{path.relative_to(link)}", path.stat().st_size, sha256(path)] for path in members
            ]
        else:
            rows.append([name, link.stat().st_size, remembered_sha256(link)])
    job.write("table", ["path", "bytes", "sha256"], rows)


if __name__ == "__main__":
    run(main)
