"""The one line of a project's default profile that says where its software comes from."""

import re
from pathlib import Path
from typing import cast

from agentflow.model.workflow import Software

PROFILE = "workflow/profiles/default/config.yaml"
_LINE = re.compile(r"^(# )?software-deployment-method: \[(conda|apptainer)\]$", re.MULTILINE)


def software_line(software: Software) -> str:
    return (
        "# software-deployment-method: [conda]"
        if software == "host"
        else f"software-deployment-method: [{software}]"
    )


def software_of(project: Path) -> Software | None:
    text = (project / PROFILE).read_text(encoding="utf-8") if (project / PROFILE).is_file() else ""
    line = _LINE.search(text)
    return None if line is None else "host" if line[1] else cast(Software, line[2])


def with_software(profile: str, software: Software) -> str:
    changed, count = _LINE.subn(software_line(software), profile)
    return changed if count else f"{profile}{software_line(software)}\n"
