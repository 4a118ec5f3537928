"""The documents that a store holds."""

from typing import NamedTuple

from verblattice.records.document import DocumentSummary
from verblattice.records.selection import Selection, Where
from verblattice.store import documents, shard_leases
from verblattice.store.store import Store


class Found(NamedTuple):
    documents: list[DocumentSummary]
    notes: list[str]
    """Why they may be fewer than they seem, or are none."""


def listed(store: Store, where: Where) -> Found:
    with store.reading() as cursors:
        listings = documents.listings(cursors)
    selection = Selection(where=where)
    found, notes = [one.record() for one in selection.among(listings)], []
    if doubt := shard_leases.caveat(store, [store.about.profile.words_shard]):
        notes.append(f"{doubt} That is the shard that lists the documents.")
    if not found:
        notes.append(selection.why_none(listings))
    return Found(found, notes)
