"""Remembering a function's results, where it is called for every word."""

from collections.abc import Callable
from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")


class _Memo(dict[K, V]):
    def __init__(self, function: Callable[[K], V], limit: int) -> None:
        self._function, self._limit = function, limit

    def __missing__(self, key: K) -> V:
        if len(self) >= self._limit:
            self.clear()
        self[key] = result = self._function(key)
        return result


def remembered(limit: int) -> Callable[[Callable[[K], V]], Callable[[K], V]]:
    """Like `lru_cache`, in half the time a hit, as it keeps no order. When full it forgets all."""
    return lambda function: _Memo(function, limit).__getitem__
