import os
from typing import Literal, Self

from ._core import Failure, SessionCore
from ._words import Changes, PathLike, Scenario, scenario_word, set_words


class Session(SessionCore):
    """A scenario in play under your own loop. It steps exactly as `invar2d run` does.

    scenario, seed, set: As for `run`.
    record: The file to record to. `finish` ends it, and so does the end of a `with` block.
    """

    def __init__(
        self,
        scenario: Scenario,
        *,
        seed: int | None = None,
        set: Changes = (),
        record: PathLike | None = None,
        laws: Literal["off", "auto", "all"] = "auto",
        threads: int = 1,
    ) -> None:
        self._record = os.fsencode(record or "")
        super().__init__(scenario_word(scenario), seed, set_words(set), self._record, laws, threads)
        self._found: list[Failure] | None = None

    def finish(self) -> list[Failure]:
        """Ends the run and its recording, and returns what `invar2d check` will find in it."""
        if self._found is None:
            self._found = super().finish()
        return list(self._found)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.finish()
