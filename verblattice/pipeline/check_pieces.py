"""`check` on the pieces that are held, the withdrawals, and the catalogue of documents."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from msgspec.msgpack import decode

from verblattice.consumers.sinks import Progress
from verblattice.pipeline.checking import Fault, all_shards
from verblattice.records import format1
from verblattice.records.document import (
    DOCUMENT_KEY,
    PIECE_KEY,
    SOURCE_KEY,
    Listing,
    enclosing_keys,
)
from verblattice.store import pieces
from verblattice.store.shards import get_totals
from verblattice.store.store import Store
from verblattice.store.tables import Cursors, each_under


def pieces_and_withdrawals(store: Store, _: Progress) -> Iterator[Fault]:
    for shard in all_shards(store):
        with store.reading() as cursors:
            found = list(_of_shard(cursors, shard))
            # From files, all shards hear of a removal in one commit. From Kafka, each in its time.
            if not store.about.ledger and _removals(cursors, shard) != _removals(cursors, 0):
                found.append(Fault("withdrawals", f"those of shards 0 and {shard} differ"))
        yield from found


def catalogue(store: Store, _: Progress) -> Iterator[Fault]:
    sums = defaultdict[bytes, Counter[str | int]](Counter)
    names, generations = dict[bytes, str](), dict[bytes, int]()
    with store.reading() as cursors:
        for piece in (held.piece for n in all_shards(store) for held in pieces.each(cursors, n)):
            if text := piece.text:
                names[key := piece.key[:DOCUMENT_KEY]] = text.document.id
                generations[key] = max(piece.generation, generations.get(key, 0))
                sums[key].update({"sentences": text.sentences, "clauses": text.clauses})
                sums[key].update(["pieces"] if text.rules is None else ["pieces", text.rules])
        packed = [(key, bytes(value)) for key, value in each_under(cursors.documents, b"")]
    for key, value in packed:
        listing = decode(value, type=Listing)
        listed = Counter[str | int](listing.readings)
        listed.update({name: getattr(listing, name) for name in ("sentences", "clauses", "pieces")})
        if names.pop(key, None) is None:
            yield Fault("documents", f"{listing.document.id} is listed, and has no pieces")
        elif (
            listed != sums[key]
            or listing.generation < generations[key]
            or listing.document.key() != key
        ):
            yield Fault("documents", f"{listing.document.id} is listed unlike its pieces")
    for name in names.values():
        yield Fault("documents", f"{name} has pieces, and is not listed")


def _of_shard(cursors: Cursors, shard: int) -> Iterator[Fault]:
    totals = get_totals(cursors, shard)
    withdrawn = {one.key: one.generation for one in pieces.withdrawals(cursors, shard)}
    if any(len(key) not in (SOURCE_KEY, DOCUMENT_KEY, PIECE_KEY) for key in withdrawn):
        yield Fault("withdrawals", f"one of shard {shard} names nothing")
    if totals.withdrawn_pieces and not withdrawn:
        yield Fault("withdrawals", f"shard {shard} has withdrawn pieces, and no withdrawals")
    numbers = []
    for key, packed in each_under(cursors.pieces, bytes((shard,))):
        piece = decode(packed, type=pieces.Held).piece
        name = f"piece {piece.number} of shard {shard}"
        if not key.startswith(piece.key + piece.number.to_bytes(4), 1):
            yield Fault("pieces", f"{name} lies under the key of another")
        if any(withdrawn.get(key, 0) > piece.generation for key in enclosing_keys(piece.key)):
            yield Fault("withdrawals", f"{name} is withdrawn, and still held")
        if piece.key != format1.KEY:
            numbers.append(piece.number)
    if len(set(numbers)) < len(numbers) or max(numbers, default=0) > totals.pieces:
        yield Fault("pieces", f"shard {shard} has numbers that it did not give out")
    # Format 1's pieces take no numbers, but count among those that were withdrawn.
    surplus = len(numbers) + totals.withdrawn_pieces - totals.pieces
    if surplus < 0 or (surplus and withdrawn.keys().isdisjoint(enclosing_keys(format1.KEY))):
        yield Fault("pieces", f"shard {shard} holds {len(numbers):,}, unlike its totals")


def _removals(cursors: Cursors, shard: int) -> list[object]:
    """A shard may withdraw single pieces by itself, when they come late."""
    return [one for one in pieces.withdrawals(cursors, shard) if len(one.key) < PIECE_KEY]
