"""What shapes a corpus's counts, and so can never change."""

import re
import zlib
from collections.abc import Iterable
from unicodedata import normalize

import msgspec
from msgspec import Struct

from verblattice.errors import VerblatticeError
from verblattice.records.sharding import shard_key

DEFAULT_SHARDS = 8
MAX_SHARDS = 128

# Sets of fillers that a store can leave free in ready-made clauses. *maga* (oneself) and *egymás*
# (each other) carry meaning, and so do postpositions with a person suffix, such as `felé|ő`.
FILLER_PRESETS = {
    "hu-pronouns": (
        "én te ő mi ti ők ön önök ez az emez amaz ugyanez ugyanaz mindez mindaz aki ami amely "
        "mely amelyik melyik ki valaki valami bárki bármi akárki akármi senki semmi mindenki"
    ).split()
}
_SHORT_CODES = {"eng": "en", "deu": "de", "ger": "de", "spa": "es", "hun": "hu"}
_NAMES = {
    "language": "--language",
    "shards": "--shards",
    "free_fillers": "--free-fillers",
    "subject": "the subject slot",
    "count_repeats": "--count-repeats",
    "knows_by_text": "sentences known by their text",
}


class Profile(Struct, frozen=True):
    """None is "not yet settled" in a store, and "as it was settled" in a request."""

    language: str | None = None
    shards: int | None = None
    free_fillers: tuple[str, ...] | None = None
    subject: str | None = None
    """`SBJ` once there is parsed text; `NOM` once there are clauses with the paper's case slots."""
    count_repeats: bool | None = None
    """Whether a sentence counts in each place where it stands, and not just once."""
    knows_by_text: bool | None = None
    """True in a corpus begun in format 1, whose clauses name their sentence only by its text."""

    shards_by_base: bool = False
    """Whether a fused particle verb lives with its base verb. It is set as a corpus is begun."""

    def __post_init__(self) -> None:
        if self.shards is not None and not 1 <= self.shards <= MAX_SHARDS:
            raise VerblatticeError(f"--shards must be from 1 to {MAX_SHARDS}, not {self.shards}")

    @classmethod
    def requested(
        cls,
        language: str | None = None,
        shards: int | None = None,
        free_fillers: str | Iterable[str] | None = None,
        count_repeats: bool = False,
    ) -> "Profile":
        """As a user gives it. Fillers are words and presets: a list, or a string with commas."""
        if free_fillers is not None:
            names = free_fillers.split(",") if isinstance(free_fillers, str) else free_fillers
            names = [normalize("NFC", name.strip()) for name in names if name.strip()]
            free_fillers = tuple(sorted({w for n in names for w in FILLER_PRESETS.get(n, [n])}))
        return cls(
            language and language_code(language), shards, free_fillers, None, count_repeats or None
        )

    def settled(self) -> "Profile":
        """With defaults for what any record depends on."""
        defaults = Profile(None, DEFAULT_SHARDS, (), None, False, None, self.shards_by_base)
        return defaults.overridden(self)

    def after_format_1(self) -> "Profile":
        """For a corpus that was begun in that format."""
        return self.overridden(Profile(knows_by_text=bool(self.language) or None)).settled()

    def overridden(self, request: "Profile") -> "Profile":
        given = {name: getattr(request, name) for name in _NAMES}
        return msgspec.structs.replace(self, **{n: v for n, v in given.items() if v is not None})

    def joined(self, request: "Profile", holder: str = "the store") -> "Profile":
        """Settle what is still open by `request`, and refuse what contradicts."""
        changes = {}
        for name, label in _NAMES.items():
            ours, theirs = getattr(self, name), getattr(request, name)
            if ours is None:
                changes[name] = theirs
            elif theirs is not None and theirs != ours:
                raise VerblatticeError(
                    f"{holder} was made with {label} {_shown(ours)}, not {_shown(theirs)}; "
                    "their counts would not add up, so keep them apart"
                )
        return msgspec.structs.replace(self, **changes)

    @property
    def shard_count(self) -> int:
        return self.shards or DEFAULT_SHARDS

    @property
    def words_shard(self) -> int:
        """One more shard holds what is not per verb: every sentence's words, and the candidates."""
        return self.shard_count

    def shard_of(self, headword: str) -> int:
        """*pick up* lives with *pick*, and *teilnehmen* with *nehmen*."""
        word = headword.partition(" ")[0]
        key = shard_key(word) if self.shards_by_base else word
        return zlib.crc32(key.encode()) % self.shard_count


def _shown(value: object) -> str:
    if isinstance(value, tuple):
        return ",".join([*value[:4], "…"] if len(value) > 4 else value) or "none"
    if isinstance(value, bool):
        return "on" if value else "off"
    return str(value)


def language_code(given: str) -> str:
    """`en`, `EN`, `en-GB` and `en_US` are all English."""
    if not (match := re.fullmatch(r"([a-z]{2,3})([-_]\w+)*", given.strip().lower())):
        raise VerblatticeError(f"a language is a code such as en, de, es or hu, not {given!r}")
    return _SHORT_CODES.get(match[1], match[1])
