"""The catalogue: each document that has a piece in the store, with the sums over its pieces."""

import msgspec

from verblattice.records.batch import Piece
from verblattice.records.document import DOCUMENT_KEY, Listing
from verblattice.store.tables import Cursors, delete, each_under

_decode = msgspec.msgpack.Decoder(Listing).decode


def count(cursors: Cursors, piece: Piece, sign: int) -> None:
    """A piece has come, if `sign` is 1, or has gone, if it is -1."""
    if not (text := piece.text):
        return
    packed = cursors.documents.get(key := piece.key[:DOCUMENT_KEY])
    listing = Listing(text.document, piece.generation) if packed is None else _decode(packed)
    if text.document.since > listing.document.since:
        listing.document = text.document
    listing.generation = max(listing.generation, piece.generation)
    listing.sentences += sign * text.sentences
    listing.clauses += sign * text.clauses
    listing.pieces += sign
    if text.rules is not None:
        listing.readings[text.rules] = listing.readings.get(text.rules, 0) + sign
        listing.readings = {rules: pieces for rules, pieces in listing.readings.items() if pieces}
    if listing.pieces:
        cursors.documents.put(key, msgspec.msgpack.encode(listing))
    else:
        delete(cursors.documents, key)


def get(cursors: Cursors, key: bytes) -> Listing | None:
    packed = cursors.documents.get(key)
    return None if packed is None else _decode(packed)


def listings(cursors: Cursors) -> list[Listing]:
    return [_decode(packed) for _, packed in each_under(cursors.documents, b"")]
