"""Show a repair, with no key: python examples/repair/demo.py [OPTION...]

The replies in replies/ are recorded: a model wrote them, and saw only agentflow's requests. All else really runs.
"""

import re
import shlex
import shutil
import subprocess
import sys
from datetime import datetime
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent))
FOLDER = Path("build/demo-repair")


def tell(text):
    print(f"\n=== {text}\n", flush=True)


def agentflow(*arguments, expect):
    print("$ agentflow", shlex.join(arguments), flush=True)
    command = [sys.executable, "-m", "agentflow", *arguments]
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    lines = []
    with subprocess.Popen(command, cwd=FOLDER, text=True, **pipes) as process:
        for line in process.stdout:
            print(line, end="", flush=True)
            lines.append(line)
    if process.returncode != expect:
        sys.exit(f"The demo expected exit code {expect}, and got {process.returncode}.")
    return "".join(lines)


def file_times(results):
    return {path: path.stat().st_mtime for path in sorted(results.glob("*/*.tsv"))}


def main():
    from make_data import survival

    shutil.rmtree(FOLDER, ignore_errors=True)
    survival(FOLDER / "data")
    shutil.copy(HERE / "question.txt", FOLDER)
    shutil.copytree(HERE / "replies", FOLDER / "recorded")
    results = FOLDER / "analysis/results"

    tell("The plan and the patch below are a model's RECORDED replies. The jobs, and the failure, are real.")
    print((HERE / "question.txt").read_text())
    recorded = ["--replay", "recorded", "--model", "a recorded model"]
    shown = agentflow("run", "question.txt", "-o", "analysis", *recorded, *sys.argv[1:], expect=3)
    before = file_times(results)

    tell("The patch changes the statistical model, so agentflow has stopped to ask. This demo now agrees.")
    agentflow("run", "analysis", "--approve", re.search(r"--approve (\w+)", shown)[1], expect=0)

    tell("Only the patched steps ran.")
    after = file_times(results)
    for path, time in after.items():
        verdict = "new" if path not in before else "untouched" if before[path] == time else "REWRITTEN"
        print(f"{datetime.fromtimestamp(time):%H:%M:%S}  {verdict:10} {path.relative_to(results)}")
    if not before.items() <= after.items():
        sys.exit("Finished work was redone.")

    tell(f"From {results / 'summary.md'}:")
    print(
        *re.findall(r"(?ms)^## (?:Answer|Repairs)\n.*?(?=^## )", (results / "summary.md").read_text()), sep=""
    )


main()
