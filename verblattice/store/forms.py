"""From a verb as it stood in some text, such as *took* or *nimmt teil*, to its headwords."""

from collections.abc import Iterable

from verblattice.store.tables import Cursors, each_under

LONGEST_KEY, LONGEST_ENDING = 500, 3


def add(cursors: Cursors, shard: int, verb: str, forms: Iterable[str]) -> None:
    for form in forms:
        key = _prefix(shard, form) + verb.encode()
        if form != verb and len(key) <= LONGEST_KEY and not cursors.forms.set_key(key):
            cursors.forms.put(key, b"")


def headwords(cursors: Cursors, shard: int, form: str) -> list[str]:
    """Some may have been withdrawn since."""
    prefix = _prefix(shard, form)[:LONGEST_KEY]
    return [key[len(prefix) :].decode() for key, _ in each_under(cursors.forms, prefix)]


def with_ending(cursors: Cursors, shard: int, stem: str) -> list[str]:
    """The headwords of forms that only add an ending: *nahmen* is the clue to *nahm*."""
    prefix = (bytes((shard,)) + stem.encode())[:LONGEST_KEY]
    rests = (key[len(prefix) :].partition(b"\xff") for key, _ in each_under(cursors.forms, prefix))
    return [verb.decode() for ending, _, verb in rests if len(ending) <= LONGEST_ENDING]


def _prefix(shard: int, form: str) -> bytes:
    return bytes((shard,)) + form.encode() + b"\xff"
