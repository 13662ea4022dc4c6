"""Plant every kind of fault beside its healthy twin, and count the right outcomes: python benchmarks/faults.py

The cases are the tests marked `fault` or `twin`. Arguments go to pytest.
"""

import sys
from collections import defaultdict

import pytest

from timing import HERE, row

ROLES = ("fault", "twin")


class Tally:
    def __init__(self):
        self.cases = defaultdict(set)
        # A skipped case has shown nothing, so it does not count as right.
        self.not_right = set()

    def pytest_runtest_logreport(self, report):
        for role, kind in report.user_properties:
            self.cases[kind, role].add(report.nodeid)
        if not report.passed:
            self.not_right.add(report.nodeid)

    def score(self, cases):
        return f"{len(cases - self.not_right)} of {len(cases)}"

    def print_table(self):
        kinds = sorted({kind for kind, _ in self.cases})
        row("Kind", "Faults handled", "Twins without alarm")
        for kind in kinds:
            row(kind, *(self.score(self.cases[kind, role]) for role in ROLES))
        totals = (set().union(*(self.cases[kind, role] for kind in kinds)) for role in ROLES)
        row(f"All {len(kinds)} kinds", *map(self.score, totals))


tally = Tally()
options = ["-q", "-n", "auto", "--maxprocesses", "4", "--dist", "loadgroup", "-m", " or ".join(ROLES)]
status = pytest.main([str(HERE.parent / "tests"), *options, *sys.argv[1:]], [tally])
tally.print_table()
sys.exit(status)
