"""From a verb as it stood in some text, such as *took* or *nimmt teil*, to its headwords."""

from collections.abc import Iterable

from verblattice.store.tables import Cursors, each_under

LONGEST_KEY = 500


def add(cursors: Cursors, shard: int, verb: str, forms: Iterable[str]) -> None:
    for form in forms:
        key = _prefix(shard, form) + verb.encode()
        if form != verb and len(key) <= LONGEST_KEY and not cursors.forms.set_key(key):
            cursors.forms.put(key, b"")


def headwords(cursors: Cursors, shard: int, form: str) -> list[str]:
    """Some may have been withdrawn since."""
    prefix = _prefix(shard, form)[:LONGEST_KEY]
    return [key[len(prefix) :].decode() for key, _ in each_under(cursors.forms, prefix)]


def _prefix(shard: int, form: str) -> bytes:
    return bytes((shard,)) + form.encode() + b"\xff"
