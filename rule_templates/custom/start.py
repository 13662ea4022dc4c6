"""Runs inside the sandbox: gives a custom script its variables and functions, and starts it."""

import json
import runpy
import sys
from pathlib import Path
from typing import Any

import pandas as pd

FOLDER, OUT = Path(sys.argv[1]), Path.cwd()
GIVEN = json.loads((FOLDER / "given.json").read_text())


def read(path: str) -> Any:
    text = dict.fromkeys(GIVEN["text_columns"][path], str)
    return pd.read_csv(
        path, sep="\t", dtype=text, na_values=["NA", ""], keep_default_na=False, float_precision="round_trip"
    )


def write(table: Any, path: str) -> None:
    # A missing value turns a column of codes into floats, and 1 must not become 1.0.
    table.to_csv(path, sep="\t", index=False, na_rep="NA", float_format=lambda x: str(x).removesuffix(".0"))


def tell(file: str, text: object) -> None:
    with (OUT / file).open("a", encoding="utf-8") as lines:
        print(*str(text).split(), file=lines)


def note(text: object) -> None:
    tell(".notes", text)


def refuse(text: object) -> None:
    tell(".refused", text)
    sys.exit(3)


try:
    functions = {"read": read, "write": write, "note": note, "refuse": refuse}
    runpy.run_path(str(FOLDER / "script.py"), GIVEN | functions, "__main__")
finally:
    tell(".versions", f"python {sys.version.split()[0]}")
    for name, module in sorted(sys.modules.items()):
        is_library = name.isidentifier() and name[0] != "_" and name not in sys.stdlib_module_names
        if is_library and isinstance(version := getattr(module, "__dict__", {}).get("__version__"), str):
            tell(".versions", f"{name} {version}")
