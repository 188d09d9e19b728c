"""The commands `run` and `audit`, as functions."""

import json
import os
import shutil
import sysconfig
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike

from ._core import Error, run_command
from ._tables import Table, table_of, write_table
from ._words import Changes, PathLike, Scenario, flag_words, scenario_word, set_words

_SCRIPTS = sysconfig.get_path("scripts")
# For printed commands. That of `pip install --user` lies elsewhere, and is left to the PATH.
PROGRAM = Path(shutil.which("invar2d", path=_SCRIPTS) or "invar2d")


class Report(dict[str, Any]):
    """What the command prints with --json. As a `str`, it is what it prints without.

    It is true if it has passed.
    """

    _text = ""
    _scenario_json = ""  # of one that was given as a dict

    def __bool__(self) -> bool:
        return bool(self["passed"])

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


def _audit_table(table: Table, path: PathLike, flags: Mapping[str, Any]) -> Report:
    """Refuses what a file gets only a note for, as pytest shows nothing of a test that passes."""
    write_table(table, path)
    report = _command("audit", path, flags)
    if report["rollbacks"] > 0:
        raise Error("an id comes twice in one step, or a step does not rise")
    if report["steps"] == 0:
        raise Error("the arrays hold only one step, so there is nothing to check")
    if report and not any(totals["mass"] for totals in report["totals"].values()):
        raise Error("no body has a finite mass above 0, so there is nothing to check")
    return report


def audit(
    trace: Mapping[str, ArrayLike] | PathLike, *, save: PathLike | None = None, **flags: Any
) -> Report:
    """Gates the log of any engine, as `invar2d audit` does.

    trace: A path, or an array for each column of a trace, such as mass, x, y, vx and vy. Arrays of
        the shape (steps, bodies) need no step and no id. A number holds throughout, and mass,
        inertia, radius, id and static may be of the shape (bodies,). If all arrays are flat, they
        are the columns as they stand.
    save: The CSV file to keep the arrays in. Without it, only those that fail are kept, in a
        temporary file that the report names.
    flags: The command's, such as dt=1/60, size=(800, 600), laws="all" or float32=True.
    """
    if isinstance(trace, str | os.PathLike):
        return _command("audit", trace, flags)
    table = table_of(trace, flags.get("columns") or {})
    if save is not None:
        return _audit_table(table, save, flags)
    descriptor, path = tempfile.mkstemp(prefix="invar2d-", suffix=".csv")
    os.close(descriptor)
    is_kept = False
    try:
        report = _audit_table(table, path, flags)
        is_kept = not report
        return report
    except Error as error:
        is_kept = path in str(error)
        raise
    finally:
        if not is_kept:
            os.remove(path)
