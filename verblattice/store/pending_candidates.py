"""Candidates from the ledger that have no verdict yet, each batch under its ledger offset."""

import msgspec
from msgspec import Struct

from verblattice.records.candidate import Candidate
from verblattice.store.tables import Cursors


class Pending(Struct, array_like=True):
    offset: int
    sentences: int
    """How many the ledger held before them. They are judged on those, whoever judges and when."""
    candidates: list[Candidate]
    toggles: int = 0
    """How many times, by then, a sentence had started or stopped counting."""


def add(cursors: Cursors, pending: Pending) -> None:
    cursors.candidates.put(pending.offset.to_bytes(8), msgspec.msgpack.encode(pending))


def oldest(cursors: Cursors, enough: int) -> list[Pending]:
    found = list[Pending]()
    for packed in cursors.candidates.iternext(keys=False) if cursors.candidates.first() else ():
        found.append(msgspec.msgpack.decode(packed, type=Pending))
        if (enough := enough - len(found[-1].candidates)) <= 0:
            break
    return found


def drop_through(cursors: Cursors, offset: int) -> None:
    while cursors.candidates.first() and int.from_bytes(cursors.candidates.key()) <= offset:
        cursors.candidates.delete()
