"""Simulated count matrices, and plans that compare them."""

import numpy as np

from simulate import write_rows

PLANTED = 100


def simulate_counts(seed, size, fold=4, blocks=None, genes=1000):
    """Counts of `size` controls, then as many cases. The first genes go up and down in turn."""
    rng = np.random.default_rng(seed)
    typical = rng.lognormal(5.5, 1.2, (genes, 1))
    means = typical * rng.lognormal(0, 0.3, 2 * size)
    means[:PLANTED:2, size:] *= fold
    means[1:PLANTED:2, size:] /= fold
    if blocks is not None:
        means *= rng.lognormal(0, 0.5, (genes, max(blocks) + 1))[:, blocks]
    dispersion = rng.lognormal(np.log(0.03), 0.5, (genes, 1)) + 1 / typical
    return rng.negative_binomial(1 / dispersion, 1 / (1 + dispersion * means))


def conditions_of(size):
    return ["WT"] * size + ["KO"] * size


def samples_of(size):
    return [f"S{number + 1}" for number in range(2 * size)]


def write_columns(path, columns):
    write_rows(path, [list(columns), *zip(*columns.values(), strict=True)])


def write_case(folder, name, counts, samples=None, genes=None, sheet=None):
    """NAME.tsv and NAME_sheet.csv. `genes` and `sheet` hold columns; those of `sheet` join or replace the usual two."""
    size = counts.shape[1] // 2
    samples = samples or samples_of(size)
    genes = genes or {"gene": [f"gene{number}" for number in range(len(counts))]}
    write_columns(folder / f"{name}.tsv", genes | dict(zip(samples, counts.T.tolist(), strict=True)))
    write_columns(
        folder / f"{name}_sheet.csv", {"sample": samples, "genotype": conditions_of(size)} | (sheet or {})
    )


def comparisons(**cases):
    """A plan with a step for each written case, given with its further parameters."""
    shared = {"factor": "genotype", "level": "KO", "baseline": "WT"}
    return {
        "inputs": {
            file.partition(".")[0]: file for name in cases for file in (f"{name}.tsv", f"{name}_sheet.csv")
        },
        "steps": [
            {
                "id": f"de_{name}",
                "tool": "deseq2",
                "inputs": {"counts": name, "samples": f"{name}_sheet"},
                "params": shared | params,
            }
            for name, params in cases.items()
        ],
    }
