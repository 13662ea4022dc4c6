"""Live progress of a run: a line for each finished job, and on a terminal, what is running."""

from typing import Self

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, SpinnerColumn, TextColumn, TimeElapsedColumn
from rich.progress import Progress as Bar

from agentflow.cli.outcome import print_repair, printable
from agentflow.execution.progress import Progress
from agentflow.runtime.errors import some


class ProgressView:
    def __init__(self) -> None:
        self._console = Console(stderr=True, markup=False, highlight=False, emoji=False)
        columns = (
            SpinnerColumn(),
            BarColumn(20),
            MofNCompleteColumn(),
            TimeElapsedColumn(),
            TextColumn("{task.description}", markup=False),
        )
        self._bar = Bar(*columns, console=self._console, transient=True, refresh_per_second=4)
        self._task = self._bar.add_task("", total=None)
        self._phase = ""
        self._printed = self._repairs = 0
        self._failed: set[int] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self._bar.live.is_started:
            self._bar.stop()

    def update(self, progress: Progress) -> None:
        # Started only now, as planning may have questions to ask first.
        if self._console.is_terminal and not self._bar.live.is_started:
            self._bar.start()
        for repair in progress.repairs[self._repairs :]:
            if repair not in progress.repairs[: self._repairs]:  # Once, if many samples needed it.
                print_repair(repair, self._say)
            self._repairs += 1
        if progress.phase and progress.phase != self._phase:
            self._say(f"{progress.phase} ...")
        self._phase = progress.phase
        for job in progress.finished[self._printed :]:
            self._printed += 1
            self._say(f"[{self._printed}/{progress.total}] {job}")
        for job_id in progress.failures.keys() - self._failed:
            self._say(f"failed: {progress.failures[job_id].job}. {progress.failures[job_id].cause.text}")
        self._failed = set(progress.failures)
        self._bar.update(
            self._task,
            completed=progress.done,
            total=progress.total or None,
            description=some(progress.running.values(), 3),
        )

    def _say(self, line: str) -> None:
        self._console.print(printable(line), soft_wrap=True)
