"""Constructions as people read and type them: `take + SBJ + OBJ:part + in`."""

import json
import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated

import msgspec

from verblattice.errors import VerblatticeError
from verblattice.records.limits import MAX_SLOTS

Slots = dict[str, str | None]

SUBJECTS = ("SBJ", "NOM")
CORE_SLOTS = (*SUBJECTS, "EXPL", "REFL", "IOBJ", "OBJ", "ACC", "PRED")
_RANK = {slot: rank for rank, slot in enumerate(CORE_SLOTS)}
_decode: Callable[[str], Slots] = msgspec.json.Decoder(
    Annotated[Slots, msgspec.Meta(max_length=MAX_SLOTS)]
).decode


def in_reading_order(slots: Slots) -> Slots:
    return {s: slots[s] for s in sorted(slots, key=lambda s: (_RANK.get(s, len(_RANK)), s))}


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


def json_spelling(slots: Slots) -> str:
    """The author's spelling of a vertex, which orders those that are equally frequent."""
    return json.dumps([part for element in sorted(slots.items()) for part in element])
