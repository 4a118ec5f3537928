"""Whether a file of links fits its sentences."""

from verblattice.errors import RecordError, VerblatticeError
from verblattice.records.alignment import reach, read_links

NEAR = 50
"""Two misfits within this many pairs mean files that are out of step, not one bad line."""
ENOUGH_PAIRS = 20
"""Among this many linked pairs, some first word has a link."""
ENOUGH_CONTRACTIONS = 3


class LinkCheck:
    def __init__(self, name: str) -> None:
        self._name = name
        self._lines = self._linked = self._misfits = 0
        self._misfits_if_reversed = self._misfits_if_from_one = 0
        self._has_zero = False
        self._last_misfit = -NEAR
        self._out_of_step: str | None = None
        self._at_last_token, self._past_last_token = [0, 0], [0, 0]

    def add(self, links: str, words: tuple[int, int], fewer_tokens: tuple[int, int]) -> None:
        """Each pair of numbers is of the source, and of the target."""
        source_words, target_words = words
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
        source, target = reached = reach(pairs)
        for side in (0, 1) if any(fewer_tokens) else ():
            if fewer_tokens[side]:
                last_token = words[side] - fewer_tokens[side] - 1
                self._at_last_token[side] += reached[side] == last_token
                self._past_last_token[side] += reached[side] > last_token
        self._misfits_if_reversed += target >= source_words or source >= target_words
        if source >= source_words or target >= target_words:
            self._misfits_if_from_one += source > source_words or target > target_words
            self._misfit(
                f"a link is past a sentence's end (they reach {source}-{target}, but the "
                f"sentences have {source_words} and {target_words} words)"
            )

    def by_tokens(self) -> tuple[bool, bool]:
        """For each side, whether the aligner saw *del* where the file has *de* and *el*.

        Its links then often reach a sentence's last token, and never go past that.
        """
        source, target = (
            at >= ENOUGH_CONTRACTIONS and past * 50 < at
            for at, past in zip(self._at_last_token, self._past_last_token, strict=True)
        )
        return source, target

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
