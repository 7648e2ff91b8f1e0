"""Results that several steps, or a fold's model and its baselines, would each work out again."""

import pickle
from collections.abc import Callable
from operator import is_
from typing import Any, TypeVar

Value = TypeVar("Value")


class Memo:
    """Keeps the latest result of each kind of work, so that its memory is bounded."""

    def __init__(self) -> None:
        self._latest: dict[str, tuple[bytes, tuple, Any]] = {}

    def clear(self) -> None:
        """Free the memory of every result."""
        self._latest.clear()

    def get(self, kind: str, work: Callable[[], Value], same: tuple = (), equal: tuple = ()) -> Value:
        """Do some work, unless it was last done on the same things. The result must not be changed.

        Parameters
        ----------
        kind : str
            Names the work.
        work : callable
        same : tuple, default empty
            The large objects that it depends on, which are compared by identity.
        equal : tuple, default empty
            The settings and small arrays that it depends on, which are compared by content.
        """
        content = pickle.dumps((len(same), equal))
        latest = self._latest.pop(kind, None)
        if not (latest and latest[0] == content and all(map(is_, latest[1], same))):
            del latest  # before its successor is made
            latest = content, same, work()
        self._latest[kind] = latest
        return latest[2]
