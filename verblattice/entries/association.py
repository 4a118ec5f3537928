"""How strongly two things go together."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np

Element = tuple[str, str | None]
"""A slot, and a filler or None."""


class Background(Protocol):
    """The corpus as a whole, against which one verb's figures are weighed."""

    total: int
    """Its clauses."""

    def frequencies(self, elements: Sequence[Element]) -> list[float]: ...


def keyness(count: Any, size: Any, other_count: Any, other_size: Any) -> Any:
    """The log-likelihood ratio G² of two rates, below 0 if the first is the lower one.

    It takes numbers or arrays. A size may be 0.
    """
    both, sizes = count + other_count, size + other_size
    cells = _x_log_x(count) + _x_log_x(size - count)
    cells = cells + _x_log_x(other_count) + _x_log_x(other_size - other_count)
    margins = _x_log_x(size) + _x_log_x(other_size) + _x_log_x(both) + _x_log_x(sizes - both)
    return (
        2
        * abs(cells - margins + _x_log_x(sizes))
        * np.sign(1.0 * count * other_size - 1.0 * other_count * size)
    )


def log_dice(together: Any, first: Any, second: Any) -> Any:
    return 14 + np.log2(2 * together / (first + second))


def _x_log_x(x: Any) -> Any:
    return x * np.log(x * (x > 0) + (x <= 0))
