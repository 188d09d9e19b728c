"""Arrays as the table that `audit` reads. What could be misread is refused: it might pass."""

import csv
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._core import Error, trace_columns
from ._words import PathLike

Table = dict[str, NDArray[Any]]

_OF_A_BODY = ("mass", "inertia", "radius", "id", "static")


def _by_step_and_body(columns: Table, meanings: Mapping[str, str]) -> Table:
    """With a step and an id, if they have none."""
    steps, bodies = np.broadcast_shapes(*(c.shape for c in columns.values() if c.ndim == 2))
    for name, column in columns.items():
        if column.ndim == 1 and (meanings[name] not in _OF_A_BODY or len(column) != bodies):
            raise Error(
                f"{name} {column.shape} is flat, beside arrays of {(steps, bodies)}; write "
                f"{name}[:, None] if it goes by step, or {name}[None, :] if by body"
            )
    numbers = {"step": np.arange(steps)[:, None], "id": np.arange(bodies)}
    given = {meanings[name] for name in columns}
    return {name: numbers[name] for name in numbers if name not in given} | columns


def table_of(arrays: Mapping[str, ArrayLike], headings: Mapping[str, str]) -> Table:
    """One column for each array, with a row for each step and body."""
    meanings = {headings.get(name, name): name for name in trace_columns()}
    columns = {}
    for name, array in arrays.items():
        if name not in meanings:
            raise Error(f'a trace has no column "{name}"; it has {", ".join(meanings)}')
        if np.ma.is_masked(array):
            raise Error(f"{name} is masked; give flat columns without those rows")
        columns[name] = np.asarray(array)
    try:
        shape = np.broadcast_shapes(*(column.shape for column in columns.values()))
    except ValueError:
        shape = ()
    if len(shape) not in (1, 2):
        shapes = ", ".join(f"{name} {column.shape}" for name, column in columns.items())
        raise Error(f"the arrays must fit one shape, (steps, bodies) or (rows,), but are: {shapes}")
    if len(shape) == 2:
        columns = _by_step_and_body(columns, meanings)
    return {name: np.broadcast_to(column, shape).ravel() for name, column in columns.items()}


def write_table(table: Table, path: PathLike) -> None:
    rows_at_once = 50_000
    with open(path, "w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(table)
        for first in range(0, len(next(iter(table.values()))), rows_at_once):
            part = [column[first : first + rows_at_once].tolist() for column in table.values()]
            writer.writerows(zip(*part, strict=True))
