"""What has been read of which files."""

from verblattice.store.store import Cursors


def all_marks(cursors: Cursors) -> list[bytes]:
    return [bytes(packed) for packed in cursors.files.iternext(keys=False)]


def put_mark(cursors: Cursors, key: bytes, packed: bytes) -> None:
    cursors.files.put(key, packed)
