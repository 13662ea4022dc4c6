"""Facts of single-cell matrices: 10x folders, 10x HDF5 and h5ad."""

from pathlib import Path

from agentflow.model.facts import FileFacts
from agentflow.model.types import DataType
from agentflow.runtime.errors import DataError, some
from agentflow.runtime.tables import read_bytes


def _matrix_file(folder: Path) -> Path | None:
    return next(
        (folder / name for name in ("matrix.mtx.gz", "matrix.mtx") if (folder / name).is_file()), None
    )


def is_10x_folder(folder: Path) -> bool:
    return _matrix_file(folder) is not None


def folder_facts(folder: Path) -> FileFacts:
    matrix = _matrix_file(folder)
    if matrix is None:
        return FileFacts(DataType(kind="folder"))
    if not any(folder.glob("barcodes.tsv*")) or not [
        *folder.glob("features.tsv*"),
        *folder.glob("genes.tsv*"),
    ]:
        raise DataError(f"{folder} has {matrix.name}, but lacks barcodes.tsv or features.tsv.")
    sizes = next((line.split() for line in read_bytes(matrix, 65_536).splitlines() if line[:1] != b"%"), [])
    if len(sizes) != 3 or not all(size.isdigit() for size in sizes):
        raise DataError(f"{matrix} is not a Matrix Market file.")
    return FileFacts(
        DataType(kind="single_cell", format="10x_mtx"), {"cells": int(sizes[1]), "genes": int(sizes[0])}
    )


def hdf5_facts(path: Path) -> FileFacts:
    import h5py

    with h5py.File(path, "r") as file:
        if "obs" in file and "var" in file:
            cells, genes = (len(file[axis][file[axis].attrs["_index"]]) for axis in ("obs", "var"))
            columns = some(map(str, file["obs"].attrs.get("column-order", [])), 20)
            details: dict[str, str | int | bool] = {"cells": cells, "genes": genes, "cell_columns": columns}
            return FileFacts(DataType(kind="single_cell", format="h5ad"), details)
        # Cell Ranger 3 calls the group matrix; earlier versions name it after the genome.
        for group in file.values():
            if isinstance(group, h5py.Group) and "barcodes" in group and "shape" in group:
                genes, cells = map(int, group["shape"][:])
                return FileFacts(
                    DataType(kind="single_cell", format="10x_h5"), {"cells": cells, "genes": genes}
                )
    raise DataError(f"{path} is HDF5, but neither h5ad nor Cell Ranger's output.")
