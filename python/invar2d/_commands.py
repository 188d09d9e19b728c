"""The commands `run` and `audit`, as functions."""

import csv
import json
import os
import sysconfig
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._core import Error, run_command
from ._words import Changes, PathLike, Scenario, flag_words, scenario_word, set_words

_SCRIPTS = Path(sysconfig.get_path("scripts"))
# For printed commands. That of `pip install --user` lies elsewhere, and is left to the PATH.
PROGRAM = _SCRIPTS / "invar2d" if any(_SCRIPTS.glob("invar2d*")) else Path("invar2d")


class Report(dict[str, Any]):
    """What the command prints with --json. As a `str`, it is what it prints without."""

    _text = ""
    _scenario_json = ""  # of one that was given as a dict

    def __str__(self) -> str:
        return self._text


def _command(name: str, operand: PathLike | bytes, flags: Mapping[str, Any]) -> Report:
    as_json, text = run_command(os.fsencode(PROGRAM), name, os.fsencode(operand), flag_words(flags))
    report = Report(json.loads(as_json))
    report._text = text
    return report


def run(
    scenario: Scenario,
    *,
    seed: int | None = None,
    steps: int | None = None,
    set: Changes = (),
    **flags: Any,
) -> Report:
    """Steps a scenario and applies its checks, as `invar2d run` does.

    scenario: A dict, a path, or the name of a built-in one.
    set: Changes to it, such as {"material.restitution": 0.5}.
    flags: Any other of the command's, such as input="random", laws="all" or html="run.html".

    A check that fails is in the report; bad input raises Error.
    """
    own = {"seed": seed, "steps": steps, "set": set_words(set)}
    word = scenario_word(scenario)
    report = _command("run", word, own | flags)
    if isinstance(scenario, Mapping):
        report._scenario_json = os.fsdecode(word)
    return report


def _table(arrays: Mapping[str, ArrayLike]) -> dict[str, NDArray[Any]]:
    """One column for each array, with a row for each step and body."""
    columns = {name: np.asarray(array) for name, array in arrays.items()}
    try:
        shape = np.broadcast_shapes(*(column.shape for column in columns.values()))
    except ValueError:
        shape = ()
    if len(shape) not in (1, 2):
        shapes = ", ".join(f"{name} {column.shape}" for name, column in columns.items())
        raise Error(f"the arrays must fit one shape, (steps, bodies) or (rows,), but are: {shapes}")
    if len(shape) == 2:
        if "step" in columns and columns["step"].ndim == 1:
            raise Error("step must have the shape (steps, 1), or it would number the bodies")
        columns = {"step": np.arange(shape[0])[:, None], "id": np.arange(shape[1])} | columns
    return {name: np.broadcast_to(column, shape).ravel() for name, column in columns.items()}


def _write(table: Mapping[str, NDArray[Any]], path: PathLike) -> None:
    rows_at_once = 50_000
    with open(path, "w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(table)
        for first in range(0, len(next(iter(table.values()))), rows_at_once):
            part: Iterable[list[Any]] = (
                column[first : first + rows_at_once].tolist() for column in table.values()
            )
            writer.writerows(zip(*part, strict=True))


def audit(
    trace: Mapping[str, ArrayLike] | PathLike, *, save: PathLike | None = None, **flags: Any
) -> Report:
    """Gates the log of any engine, as `invar2d audit` does.

    trace: A path, or an array for each column of a trace, such as mass, x, y, vx and vy. Arrays of
        the shape (steps, bodies) need no step and no id, and one of (bodies,) or a number holds in
        every step. If all are flat, they are the columns as they stand.
    save: The CSV file to keep the arrays in. Without it, only those that fail are kept, in a
        temporary file that the report names.
    flags: The command's, such as dt=1/60, size=(800, 600), laws="all" or float32=True.
    """
    if isinstance(trace, str | os.PathLike):
        return _command("audit", trace, flags)
    table = _table(trace)
    if save is not None:
        _write(table, save)
        return _command("audit", save, flags)
    descriptor, path = tempfile.mkstemp(prefix="invar2d-", suffix=".csv")
    os.close(descriptor)
    is_kept = False
    try:
        _write(table, path)
        report = _command("audit", path, flags)
        is_kept = not report["passed"]
        return report
    except Error as error:
        is_kept = path in str(error)
        raise
    finally:
        if not is_kept:
            os.remove(path)
