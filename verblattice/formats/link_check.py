"""Whether a file of links fits its sentences."""

from verblattice.errors import RecordError, VerblatticeError
from verblattice.records.alignment import reach, read_links

NEAR = 50
"""Two misfits within this many pairs mean files that are out of step, not one bad line."""
ENOUGH_PAIRS = 20
"""Among this many linked pairs, some first word has a link."""


class LinkCheck:
    def __init__(self, name: str) -> None:
        self._name = name
        self._lines = self._linked = self._misfits = 0
        self._misfits_if_reversed = self._misfits_if_from_one = 0
        self._has_zero = False
        self._last_misfit = -NEAR
        self._out_of_step: str | None = None

    def add(self, links: str, source_words: int, target_words: int) -> None:
        self._lines += 1
        try:
            pairs = read_links(links)
        except RecordError as error:
            self._misfit(str(error))
            self._misfits_if_reversed += 1
            return
        if not pairs:
            return
        self._linked += 1
        self._has_zero = self._has_zero or any(0 in pair for pair in pairs)
        source, target = reach(pairs)
        self._misfits_if_reversed += target >= source_words or source >= target_words
        if source >= source_words or target >= target_words:
            self._misfits_if_from_one += source > source_words or target > target_words
            self._misfit(
                f"a link is past a sentence's end (they reach {source}-{target}, but the "
                f"sentences have {source_words} and {target_words} words)"
            )

    def conclude(self) -> None:
        """Raise if the files as a whole are wrong. A lone misfit is refused when it is read."""
        fault = None
        is_suspect = self._misfits or self._linked >= ENOUGH_PAIRS
        if self._linked and is_suspect and not self._has_zero and not self._misfits_if_from_one:
            fault = "its links are 1-based; they must count from 0"
        elif self._misfits_if_reversed * 10 < self._misfits:
            fault = (
                "its links are reversed; they must be source-target. Swap them, or the two files"
            )
        elif self._out_of_step:
            fault = self._out_of_step
        if fault:
            raise VerblatticeError(f"{self._name}: {fault}. Nothing was counted")

    def _misfit(self, cause: str) -> None:
        self._misfits += 1
        if self._lines - self._last_misfit < NEAR and not self._out_of_step:
            self._out_of_step = (
                f"the files are out of step by line {self._last_misfit:,}; at line "
                f"{self._lines:,} again, {cause}"
            )
        self._last_misfit = self._lines
