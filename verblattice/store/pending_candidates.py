"""Candidates from the ledger that have no verdict yet, each batch under its ledger offset."""

import msgspec
from msgspec import Struct

from verblattice.records.candidate import Candidate
from verblattice.store.store import Cursors


class Pending(Struct, array_like=True):
    offset: int
    sentences: int
    """How many the ledger held before them. They are judged on those, whoever judges and when."""
    candidates: list[Candidate]


def add(cursors: Cursors, pending: Pending) -> None:
    cursors.questions.put(pending.offset.to_bytes(8), msgspec.msgpack.encode(pending))


def oldest(cursors: Cursors, enough: int) -> list[Pending]:
    found = list[Pending]()
    for packed in cursors.questions.iternext(keys=False) if cursors.questions.first() else ():
        found.append(msgspec.msgpack.decode(packed, type=Pending))
        if (enough := enough - len(found[-1].candidates)) <= 0:
            break
    return found


def drop_through(cursors: Cursors, offset: int) -> None:
    while cursors.questions.first() and int.from_bytes(cursors.questions.key()) <= offset:
        cursors.questions.delete()
