"""The two orders of slots' names: by their characters, and as JSON spells them."""

from verblattice.lattice.compiling import inlined
from verblattice.lattice.elements import characters, freed, slot_of
from verblattice.lattice.tables import Tables, wide

_SPACE, _QUOTE, _BACKSLASH, _TILDE, _U = map(ord, ' "\\~u')
_SHORT_ESCAPES = tuple(zip(b'"\\\b\f\n\r\t', b'"\\bfnrt', strict=True))
_CONTINUATION, _LEAD = 0x80, 0xC0
_ASTRAL, _HIGH_SURROGATE = 0x10000, 0xD800


@inlined
def is_named_later(t: Tables, element: int, rival: int) -> bool:
    """Of their slots. UTF-8 keeps the order of the characters."""
    ours, theirs = t.slots[slot_of(t, element)].initials, t.slots[slot_of(t, rival)].initials
    return bool(ours > theirs) if ours != theirs else _goes_on_later(t, element, rival)


@inlined
def _goes_on_later(t: Tables, element: int, rival: int) -> bool:
    ours, our_end, theirs, their_end = _parting(t, element, rival)
    return ours < our_end and (theirs == their_end or t.text[ours] > t.text[theirs])


@inlined
def is_spelt_later(t: Tables, element: int, rival: int) -> bool:
    """The same, as `json.dumps` writes the names."""
    ours, our_end, theirs, their_end = _parting(t, element, rival)
    while ours < our_end and _CONTINUATION <= t.text[ours] < _LEAD:
        ours, theirs = ours - 1, theirs - 1
    return _in_json(t, ours, our_end) > _in_json(t, theirs, their_end)


@inlined
def _parting(t: Tables, element: int, rival: int) -> tuple[int, int, int, int]:
    """For each of the two slots' names, where they first differ, and where it ends."""
    ours, our_end = characters(t, freed(t, element))
    theirs, their_end = characters(t, freed(t, rival))
    while ours < our_end and theirs < their_end and t.text[ours] == t.text[theirs]:
        ours, theirs = ours + 1, theirs + 1
    return ours, our_end, theirs, their_end


@inlined
def _in_json(t: Tables, at: int, end: int) -> int:
    """A number that sorts as the spelling of the character here does, or of the closing quote."""
    if at == end:
        return _QUOTE << 48
    character = _character(t, at)
    for escaped, letter in _SHORT_ESCAPES:
        if character == escaped:
            return _BACKSLASH << 48 | letter << 40
    if _SPACE <= character <= _TILDE:
        return character << 48
    astral = character - _ASTRAL
    units = character << 10 if astral < 0 else (_HIGH_SURROGATE << 10) + astral
    return _BACKSLASH << 48 | _U << 40 | units


@inlined
def _character(t: Tables, at: int) -> int:
    lead = wide(t.text[at])
    if lead < _CONTINUATION:
        return lead
    more = 1 + (lead >= 0xE0) + (lead >= 0xF0)
    character = lead & 0x3F >> more
    for byte in t.text[at + 1 : at + 1 + more]:
        character = character << 6 | wide(byte) - _CONTINUATION
    return character
