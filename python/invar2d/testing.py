"""For pytest, and for any runner that takes an AssertionError."""

import os
import tempfile

from ._commands import PROGRAM, Report
from ._core import WorldView, gate_failures, shell_word
from ._session import Session
from ._words import PathLike

__all__ = ["assert_passes"]

# A longer scenario would bury the failure, and might not fit a shell's line.
_LONGEST_SHOWN = 500


def _quoted(text: PathLike | bytes) -> str:
    return shell_word(os.fsencode(text))


def _failure_of_report(report: Report) -> str:
    text, scenario = str(report), report._scenario_json
    commands = [check["reproduce"] for check in report["checks"] if "reproduce" in check]
    if commands and not any(command in text for command in commands):
        text += commands[0]
    if len(scenario) <= _LONGEST_SHOWN:
        return text
    with tempfile.NamedTemporaryFile(
        "w", encoding="utf-8", prefix="invar2d-", suffix=".json", delete=False
    ) as file:
        file.write(scenario)
    # From standard input, so that the paths in it still count from the working directory.
    return text.replace(_quoted(scenario), f"- < {_quoted(file.name)}")


def _failure_of_session(session: Session) -> str:
    lines = [failure.message for failure in session.finish()]
    if session._record:
        return "\n".join([*lines, f"{_quoted(PROGRAM)} replay {_quoted(session._record)}"])
    return "\n".join([*lines, "give the session a record=FILE, for a command that repeats this"])


def assert_passes(result: Report | Session | WorldView) -> None:
    """Fails with the step, the bodies and the command that repeats the failure.

    result: What `run` or `audit` has returned; a session, which this finishes; or a world that
        has its laws on, which is held to the default gates and has no command.
    """
    __tracebackhide__ = True
    if isinstance(result, Session):
        if result.finish():
            raise AssertionError(_failure_of_session(result))
    elif isinstance(result, WorldView):
        if failures := gate_failures(result):
            raise AssertionError(f"the world fails:{failures}")
    elif not result:
        raise AssertionError(_failure_of_report(result))
