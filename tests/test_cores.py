"""Work that is shared among helper processes gives what one process does."""

import gzip

import msgspec
import pytest

from tests.support.data import oracle_lists, random_clauses, write
from tests.support.programs import stored_lists
from tests.support.texts import GERMAN, as_text, clauses_of, random_sentences, save
from verblattice import Corpus, VerblatticeError
from verblattice.consumers import ahead, converting
from verblattice.records.selection import EVERYTHING
from verblattice.store.store import Store
from verblattice.views import each_verb
from verblattice.views.entries import entries

SENTENCES = random_sentences(41, 600)
CLAUSES = random_clauses(41, 300)


def test_files_that_are_begun_ahead_count_as_they_would_in_turn(tmp_path, monkeypatch):
    monkeypatch.setattr(converting, "TASK_SIZE", 20_000)
    monkeypatch.setattr(ahead, "cores", lambda: 2)
    files = [save(tmp_path / f"{n}", SENTENCES[40 * n :][:50]) for n in range(12)]
    corpus, known = Corpus(tmp_path / "store"), save(tmp_path / "known", SENTENCES[490:540])
    corpus.ingest(known, language="en")
    save(known, SENTENCES[490:])
    (cut := tmp_path / "cut.gz").write_bytes(gzip.compress(as_text(SENTENCES[:400]).encode())[:-40])
    clauses, copy = write(tmp_path / "clauses", CLAUSES), write(tmp_path / "copy", CLAUSES)
    refused = save(tmp_path / "german", GERMAN), save(tmp_path / "raw", "Just words."), cut
    given = *files[:3], files[2], known, *files[3:6], *refused, clauses, copy, *files[6:]
    with pytest.raises(VerblatticeError, match=r"(?s)German.*--parser.*ends early"):
        corpus.ingest(*given)
    assert stored_lists(corpus.path) == oracle_lists(clauses_of(SENTENCES) + CLAUSES)
    assert sorted(one.id for one in corpus.documents()) == sorted(
        map(str, [*files, known, cut, clauses, copy])
    )


def test_entries_that_helpers_draft(store, tmp_path, monkeypatch):
    Corpus(store).ingest(save(tmp_path / "in", SENTENCES), language="en")
    with Store(store) as opened:
        alone = msgspec.to_builtins(list(entries(opened, EVERYTHING)))
        monkeypatch.setattr(each_verb, "LEAST_SHARED", 1)
        monkeypatch.setattr(each_verb, "VERBS_AT_ONCE", 2)
        monkeypatch.setattr(each_verb, "cores", lambda: 2)
        assert msgspec.to_builtins(list(entries(opened, EVERYTHING))) == alone != []
