"""Python's values as the words of a command line."""

import json
import os
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

PathLike = str | os.PathLike[str]
Scenario = Mapping[str, Any] | PathLike
Changes = Mapping[str, Any] | Iterable[str]


def _plain(value: object) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    raise TypeError(f"a scenario cannot hold a {type(value).__name__}")


def _as_json(value: object) -> str:
    return json.dumps(value, default=_plain, ensure_ascii=False, separators=(",", ":"))


def scenario_word(scenario: Scenario) -> bytes:
    return os.fsencode(_as_json(scenario) if isinstance(scenario, Mapping) else scenario)


def set_words(changes: Changes) -> list[str]:
    if isinstance(changes, Mapping):
        return [f"{path}={_as_json(value)}" for path, value in changes.items()]
    return [changes] if isinstance(changes, str) else list(changes)


def _word(value: object) -> str:
    return os.fsdecode(value) if isinstance(value, os.PathLike | bytes) else str(value)


def flag_words(flags: Mapping[str, Any]) -> dict[str, list[bytes]]:
    """True is a flag without a value. None, False and an empty list leave the flag out."""
    words = {}
    for name, given in flags.items():
        value = given.tolist() if isinstance(given, np.ndarray | np.generic) else given
        if isinstance(value, Mapping):
            values = [f"{key}={_word(item)}" for key, item in value.items()]
        elif isinstance(value, Iterable) and not isinstance(value, str | bytes):
            values = [_word(item) for item in value]
        else:
            values = [] if value is None or isinstance(value, bool) else [_word(value)]
        if values or value is True:
            words["--" + name.replace("_", "-")] = [os.fsencode(word) for word in values]
    return words
