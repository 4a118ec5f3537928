"""Constructions as people read and type them: `take + SBJ + OBJ:part + in`."""

import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from json.encoder import encode_basestring_ascii as quoted
from typing import Annotated

import msgspec

from verblattice.errors import VerblatticeError
from verblattice.records.limits import MAX_SLOTS
from verblattice.records.memo import remembered

Slots = dict[str, str | None]

SUBJECTS = ("SBJ", "NOM")
CORE_SLOTS = (*SUBJECTS, "EXPL", "REFL", "IOBJ", "OBJ", "ACC", "PRED")
_RANK = {slot: rank for rank, slot in enumerate(CORE_SLOTS)}
_decode: Callable[[str], Slots] = msgspec.json.Decoder(
    Annotated[Slots, msgspec.Meta(max_length=MAX_SLOTS)]
).decode


def in_reading_order(slots: Slots) -> Slots:
    order = _reading_order(names := tuple(slots))
    return slots.copy() if order == names else {slot: slots[slot] for slot in order}


@remembered(2**12)
def _reading_order(names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(sorted(names, key=lambda slot: (_RANK.get(slot, len(_RANK)), slot)))


def is_clausal(slot: str) -> bool:
    return slot.startswith(("CCOMP", "XCOMP", "GER"))


def is_core(slot: str) -> bool:
    """Whether a clause with this slot is of another kind than one without, as with an object."""
    return slot not in SUBJECTS and (slot in _RANK or slot in ("CAUS", "MID") or is_clausal(slot))


def slot_word(slot: str) -> str | None:
    """What names it in a text: *an* for `an.ACC`, *de* for `XCOMP.de`, and nothing for `OBJ`."""
    return next((part for part in slot.split(".") if part and not part.isupper()), None)


def spell(verb: str, slots: Slots) -> str:
    parts = (s if f is None else f"{s}:{f}" for s, f in in_reading_order(slots).items())
    return " + ".join((verb, *parts))


def parse(verb: str, construction: str) -> Slots:
    """The inverse of `spell`. The verb itself may be left out.

    Slots whose words hold the notation's own signs can be given in JSON.
    """
    text = unicodedata.normalize("NFC", construction.encode(errors="replace").decode()).strip()
    if text.startswith("{"):
        with suppress(msgspec.DecodeError):
            return _decode(text)
    parts = [part.strip() for part in re.split(r" \+ " if " + " in text else r"\+", text)]
    slots: Slots = {}
    for part in parts[parts[0] in (verb, "") :]:
        slot, _, filler = (piece.strip() for piece in part.partition(":"))
        if not slot or slot in slots or len(slots) == MAX_SLOTS:
            raise VerblatticeError(f"cannot read {construction!r}; write it as 'OBJ:part + in'")
        slots[slot] = filler or None
    return slots


def length(slots: Slots) -> int:
    """The paper's: its slots and its fillers."""
    return len(slots) + sum(filler is not None for filler in slots.values())


def holds(longer: Slots, shorter: Slots) -> bool:
    """Whether the shorter one is a vertex of the longer one's double cube."""
    return all(s in longer and filler in (None, longer[s]) for s, filler in shorter.items())


def json_spelling(slots: Slots) -> str:
    """The author's spelling of a vertex, which orders those that are equally frequent."""
    words = (word for element in sorted(slots.items()) for word in element)
    return f"[{', '.join(['null' if word is None else quoted(word) for word in words])}]"
