"""The pieces of documents that each shard holds now, and the withdrawals that it has heard of."""

from collections.abc import Iterable, Iterator

import msgspec
from msgspec import Struct

from verblattice.records import format1
from verblattice.records.batch import Piece
from verblattice.records.document import DOCUMENT_KEY, SOURCE_KEY, Withdrawal, enclosing_keys
from verblattice.store import documents
from verblattice.store.shards import Totals
from verblattice.store.tables import NUMBERED, Cursors, delete, each_under


class Held(Struct, array_like=True):
    piece: Piece
    """With the number that the shard gave it."""
    first: int = 0
    """In the words shard, the number of its first sentence."""
    origins: bytes = b""
    """In the words shard, those of its sentences."""


_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(Held).decode


def add(cursors: Cursors, shard: int, totals: Totals, held: Held) -> int:
    """Give the piece its number in the shard, and return that."""
    piece = held.piece
    if piece.key == format1.KEY:
        piece.number = format1.NUMBER
        if packed := cursors.pieces.get(_key(shard, held)):
            earlier = _decode(packed)
            _drop(cursors, shard, earlier)
            if piece.text and earlier.piece.text:
                piece.text.clauses += earlier.piece.text.clauses
                piece.text.document = earlier.piece.text.document
    else:
        piece.number = totals.pieces = totals.pieces + 1
        cursors.owners.put(NUMBERED.pack(shard, piece.number), piece.key[:DOCUMENT_KEY])
    _put(cursors, shard, held)
    return piece.number


def each(cursors: Cursors, shard: int, prefix: bytes = b"") -> Iterator[Held]:
    return (_decode(packed) for _, packed in each_under(cursors.pieces, bytes((shard,)) + prefix))


def owners(cursors: Cursors, shard: int, numbers: Iterable[int]) -> bytes:
    """The keys of these pieces' documents, in a row, whether they are withdrawn or not."""
    get, oldest = cursors.owners.get, format1.KEY[:DOCUMENT_KEY]
    return b"".join(get(NUMBERED.pack(shard, number), oldest) for number in numbers)


def confirm(cursors: Cursors, shard: int, key: bytes, rules: int) -> None:
    """These rules read the piece as those before them did."""
    for held in list(each(cursors, shard, key)):
        if held.piece.text:
            _drop(cursors, shard, held)
            held.piece.text.rules = rules
            _put(cursors, shard, held)


def overtaken(cursors: Cursors, shard: int, arrived: list[Piece]) -> list[Withdrawal]:
    """One for each piece that a withdrawal has overtaken on its way here."""
    sources = {piece.key[:SOURCE_KEY] for piece in arrived}
    suspect = {source for source in sources if any(withdrawals(cursors, shard, source))}

    def latest(piece: Piece) -> int:
        found = (cursors.withdrawals.get(bytes((shard,)) + k) for k in enclosing_keys(piece.key))
        return max(int.from_bytes(packed or b"") for packed in found)

    return [
        Withdrawal(piece.key, piece.generation + 1)
        for piece in arrived
        if piece.key[:SOURCE_KEY] in suspect and latest(piece) > piece.generation
    ]


def withdraw(cursors: Cursors, shard: int, withdrawal: Withdrawal) -> list[Held]:
    """Returns the pieces that it takes."""
    key, generation = bytes((shard,)) + withdrawal.key, withdrawal.generation
    if int.from_bytes(cursors.withdrawals.get(key) or b"") < generation:
        cursors.withdrawals.put(key, generation.to_bytes(8))
    taken = [h for h in each(cursors, shard, withdrawal.key) if h.piece.generation < generation]
    for held in taken:
        _drop(cursors, shard, held)
    return taken


def withdrawals(cursors: Cursors, shard: int, prefix: bytes = b"") -> Iterator[Withdrawal]:
    for key, packed in each_under(cursors.withdrawals, bytes((shard,)) + prefix):
        yield Withdrawal(key[1:], int.from_bytes(packed))


def _put(cursors: Cursors, shard: int, held: Held) -> None:
    cursors.pieces.put(_key(shard, held), _encode(held))
    documents.count(cursors, held.piece, 1)


def _drop(cursors: Cursors, shard: int, held: Held) -> None:
    delete(cursors.pieces, _key(shard, held))
    documents.count(cursors, held.piece, -1)


def _key(shard: int, held: Held) -> bytes:
    """`carry` may bring one piece in several parts, and each gets a row."""
    place = held.piece.number.to_bytes(4) + held.first.to_bytes(6)
    return bytes((shard,)) + held.piece.key + place
