"""Any mix of additions, repeats, replacements and removals gives the answers of a fresh store."""

import random
import warnings
from contextlib import ExitStack

import pytest

from tests.support.data import as_lines, oracle_lists, random_clauses, write
from tests.support.pairs import random_pairs
from tests.support.programs import stored_lists
from tests.support.texts import as_document, clauses_of, random_sentences
from tests.test_idioms import candidate
from verblattice import Corpus, processes
from verblattice.consumers import converting, removing
from verblattice.consumers.files import FileReader
from verblattice.consumers.sources import Sources
from verblattice.formats import text
from verblattice.idioms import uses
from verblattice.pipeline.check import faults
from verblattice.pipeline.metrics import Metrics
from verblattice.pipeline.store_sink import StoreSink
from verblattice.pipeline.worker import Worker
from verblattice.records.batch import Kind
from verblattice.records.limits import MAX_VERTICES
from verblattice.records.profile import Profile
from verblattice.records.published import RECORD_TYPES
from verblattice.records.selection import Selection
from verblattice.store import queries, snapshots
from verblattice.store.store import Store

ASKED = [
    candidate(
        f"the/DET man1/NOUN *{verb}s={verb}/VERB *ice/NOUN in/ADP place{n}/NOUN",
        f"{verb}{n}",
        f"{verb} ice",
    )
    for verb in ("break", "take")
    for n in range(1, 4)
]


class Running(ExitStack):
    """What a daemon on files consists of."""

    def __init__(self, path, budget, updates):
        super().__init__()
        store, metrics = self.enter_context(Store(path, write=True)), Metrics()
        self.worker = Worker(
            store, metrics, budget, MAX_VERTICES, lambda _, new: updates.extend(new)
        )
        self.sink = StoreSink(store, Profile("en", 2), metrics, 9000, self.worker.note)
        self.worker.take_all()

    def read(self, path, replace=()):
        sources = Sources([path], replace=replace)
        reader = FileReader(self.sink, lambda *problem: pytest.fail(str(problem)), sources)
        reader.read_all(sources.files(), lambda *_: None)
        assert not reader.summary.failures


class History:
    """The files that should be in the corpus: each with its kind, and its documents' records."""

    def __init__(self, seed, folder):
        self.chance, self.folder, self.files = random.Random(seed), folder, {}
        self.pools = {
            "text": random_sentences(seed, 300),
            "pairs": [pair for pair, _ in random_pairs(seed, 200)],
            # Numbered, so that it is plain which records of two files are the same ones.
            "clauses": [c | {"text": f"Use {n}."} for n, c in enumerate(random_clauses(seed, 600))],
        }

    def content(self, kind):
        pool, chance = self.pools[kind], self.chance
        if kind == "clauses":  # Two of them share a long run, or nothing.
            start = 50 * chance.randrange(10)
            return {None: pool[start : start + 50 * chance.randint(1, 4)]}
        parts = ["doc1", "doc2", "doc3"][: chance.randint(1, 3)] if kind == "text" else [None]
        return {name: chance.choices(pool, k=chance.randint(1, 90)) for name in parts}

    def save(self, path, kind, documents):
        self.files[path] = kind, documents
        if kind == "text":
            path.write_text("".join(as_document(*document) for document in documents.items()))
        else:
            path.write_text(as_lines(documents[None]))
        return path

    def step(self, running, number):
        chance, new = self.chance, self.folder / f"file{number}"
        action = chance.choice(["add", "add", "copy", "replace", "rewrite", "remove", "thin"])
        if not self.files or action == "add":
            kind = chance.choice(["text", "text", "pairs", "clauses"])
            running.read(self.save(new, kind, self.content(kind)))
            return
        kind, documents = self.files[old := chance.choice(sorted(self.files))]
        if action == "copy":
            running.read(self.save(new, kind, dict(documents)))
        elif action in ("replace", "rewrite"):
            del self.files[old]
            running.read(
                self.save(old if action == "rewrite" else new, kind, self.content(kind)), [old]
            )
        elif action == "thin" and len(documents) > 1:
            del documents[name := chance.choice(sorted(documents))]
            removing.remove(running.sink.archive, Selection.requested([old], [name], None))
        else:
            del self.files[old]
            removing.remove(running.sink.archive, Selection.requested([old], [], None))

    def records(self, wanted):
        return [
            r
            for kind, parts in self.files.values()
            if kind == wanted
            for p in parts.values()
            for r in p
        ]


def answers(corpus, asked):
    with warnings.catch_warnings(action="ignore"):
        entries = [corpus.entry(verb) for verb in corpus.verbs()]
        for entry in (one for whole in entries for one in (whole, *whole.phrasal)):
            entry.revision = 0
        verdicts = [corpus.validate(asked, method=method) for method in ("counts", "paper")]
        found = [corpus.find(what) for what in ("OBJ", "ice", "a", "OBJ:part + in")]
        lists = corpus.verbs(), corpus.pvccs(), corpus.vpcs()
        return *lists, corpus.documents(), entries, verdicts, found


@pytest.mark.parametrize("seed", range(20))
def test_any_history_gives_the_answers_of_what_is_left(seed, store, tmp_path, monkeypatch):
    monkeypatch.setattr(snapshots, "MIN_TAIL", 20)
    monkeypatch.setattr(text, "PIECE", 6000)
    monkeypatch.setattr(converting, "TASK_SIZE", 8000)
    monkeypatch.setattr(processes, "MAX_HELPERS", 1)
    monkeypatch.setattr(uses, "MAX_USES", 7)
    history, updates, budgets = History(seed, tmp_path), [], [0, 60_000, 10**9]
    chance, running, before_purge = history.chance, Running(store, 10**9, updates), None
    for number in range(16):
        history.step(running, number)
        if chance.random() < 0.7:
            running.worker.catch_up()
        if chance.random() < 0.25:
            running.close()
            running = Running(store, chance.choice(budgets), updates)
        if number == 9 and seed % 2:
            running.worker.catch_up()
            running.close()
            Corpus(store).purge()
            with Store(store) as purged:
                kept = {key for kind in Kind for key, _ in queries.states(purged, kind)}
            before_purge = len(updates)
            running = Running(store, 10**9, updates)
    running.worker.catch_up()
    running.close()

    ready_made = {clause["text"]: clause for clause in history.records("clauses")}
    assert stored_lists(store) == oracle_lists(
        [*ready_made.values(), *clauses_of(history.records("text"))]
    )
    with Store(store) as opened:
        assert list(faults(opened, lambda *_: None)) == []

    fresh, asked = Corpus(tmp_path / "fresh"), write(tmp_path / "asked", ASKED)
    left = [history.save(path, *content) for path, content in history.files.items()]
    fresh.ingest(*reversed(left), write(tmp_path / "empty", []), language="en", shards=3)
    expected = answers(fresh, asked)
    assert answers(Corpus(store), asked) == expected

    held, revisions = {}, {}
    for number, update in enumerate(updates):
        if number == before_purge:  # It leaves no trace of a verb that has gone.
            revisions = {key: revision for key, revision in revisions.items() if key in kept}
        assert update.edition.revision > revisions.get(update.key, 0)
        revisions[update.key] = update.edition.revision
        for row in update.changes:
            held[update.key, row.key] = RECORD_TYPES[update.key.kind].of(update.key.verb, row)
    with Store(fresh.path) as opened:
        lists = {kind: list(queries.constructions(opened, kind, None, None)) for kind in Kind}
    assert sorted(repr(r) for r in held.values() if r.frequency) == sorted(
        repr(record) for records in lists.values() for record in records
    )
    for (_, kind, verb), message in {update.key: update.message for update in updates}.items():
        whole = [record for record in lists[kind] if record.verb == verb]
        assert sorted(message.top, key=repr) == sorted(whole[:20], key=repr)

    if seed % 4 == 0:
        Corpus(store).purge()
        assert answers(Corpus(store), asked) == expected
