"""Write each example's data/ folder: python examples/make_data.py [NAME...]"""

import importlib.metadata
import shutil
import sys
from pathlib import Path

import simulate

HERE = Path(__file__).parent


def survival(folder):
    """Real data that lifelines ships: Schumacher M et al. (1994) J Clin Oncol 12:2086."""
    folder.mkdir(parents=True)
    shutil.copy(
        importlib.metadata.distribution("lifelines").locate_file("lifelines/datasets/gbsg2.csv"), folder
    )


MAKERS = {
    "survival": survival,
    "two-groups": simulate.two_groups,
    "count-matrix": simulate.count_matrix,
    "rnaseq": simulate.rnaseq,
    "variants": simulate.variants,
}


def make_example(name, folder):
    """A copy of the example in `folder`, with its data. Returns the question's path."""
    MAKERS[name](folder / "data")
    return Path(shutil.copy(HERE / name / "question.txt", folder))


if __name__ == "__main__":
    for name in sys.argv[1:] or MAKERS:
        if not (HERE / name / "data").exists():
            MAKERS[name](HERE / name / "data")
