"""A corpus is a set of documents: described, counted once, corrected and taken back."""

import gzip
import json
import random
import warnings
from collections import Counter

import pytest

from tests.support.data import oracle_lists, random_clauses, shared, write
from tests.support.pairs import random_pairs
from tests.support.programs import cli, eventually, get, records, stored_lists
from tests.support.texts import (
    GERMAN,
    Said,
    as_document,
    as_text,
    clauses_of,
    random_sentences,
    save,
)
from tests.support.trees import conllu
from verblattice import Corpus, VerblatticeError
from verblattice.records import rules
from verblattice.records.document import today

pytestmark = pytest.mark.filterwarnings("ignore:The published list")

SENTENCES = random_sentences(1, 600)
A, B, C = SENTENCES[:200], SENTENCES[200:400], SENTENCES[400:]


@pytest.fixture
def corpus(store, tmp_path):
    """It holds the files `a` and `b`."""
    Corpus(store).ingest(save(tmp_path / "a", A), save(tmp_path / "b", B), language="en")
    return Corpus(store)


def holds(corpus, *parts):
    clauses = clauses_of(*parts)
    return (sum(corpus.verbs().values()), stored_lists(corpus.path)) == (
        len(clauses),
        oracle_lists(clauses),
    )


def names(documents):
    return [document.id.rpartition("/")[2] for document in documents]


@pytest.mark.parametrize(
    ("parts", "new"),
    [
        ([A, B], []),
        ([A[:10]], []),
        (["# A copy\n", A], []),
        ([B[150:], C], C),
        ([as_text(A).replace("# sent_id = ", "# sent_id = other-")], []),
    ],
    ids=["cat", "head", "comment on top", "overlap", "other ids"],
)
def test_a_sentence_counts_once(corpus, tmp_path, parts, new):
    summary = corpus.ingest(save(tmp_path / "more", *parts))
    assert summary.known["sentences"] == summary.taken["sentences"] - len(new) > 0
    assert bool(summary.repeats) == (not new)
    assert holds(corpus, A, B, new)


def test_it_counts_for_as_long_as_some_document_holds_it(corpus, tmp_path):
    said = cli("ingest", save(tmp_path / "both", A[:50], B), "--store", corpus.path).stderr
    assert "Known already, and so not counted again: 250 sentences." in said
    corpus.remove(tmp_path / "a", tmp_path / "b")
    assert holds(corpus, A[:50], B)
    corpus.remove(tmp_path / "both")
    assert (corpus.verbs(), stored_lists(corpus.path)) == ({}, {})
    assert "nothing on 'take'" in cli("entry", "take", "--store", corpus.path, status=1).stderr
    cli("check", "--store", corpus.path)


def test_boilerplate_does_not_push_a_construction_out(store, tmp_path):
    cookies = (
        "We/PRON/2/nsubj use/VERB/0/root cookies=cookie/NOUN/2/obj "
        "on/ADP/6/case this/DET/6/det site/NOUN/2/obl"
    )
    Corpus(store).ingest(*shared("ud").glob("en_ewt-*"), language="en")
    before = Corpus(store).verbs()["use"]
    Corpus(store).ingest(save(tmp_path / "web", conllu(cookies) * 1000))
    assert Corpus(store).verbs()["use"] == before + 1
    assert "use + SBJ + OBJ" in map(str, Corpus(store).pvccs("use"))


def test_count_repeats_counts_each_place(store, tmp_path):
    corpus, file = Corpus(store), save(tmp_path / "a", A[:5] * 3)
    corpus.ingest(file, language="en", count_repeats=True)
    corpus.ingest(file, save(tmp_path / "b", A[:5]))
    assert stored_lists(store) == oracle_lists(clauses_of(A[:5]) * 4)
    corpus.remove(file)
    assert holds(corpus, A[:5])


def test_count_repeats_is_fixed_when_a_store_is_made(corpus, tmp_path):
    with pytest.raises(VerblatticeError, match="--count-repeats off, not on"):
        corpus.ingest(tmp_path / "a", count_repeats=True)


def test_of_two_analyses_a_rule_chooses_and_the_other_waits(tmp_path):
    first, second = as_text(A), as_text(A).replace("\tobj\t", "\tiobj\t")
    files = save(tmp_path / "first", first), save(tmp_path / "second", second)
    for name, order in (("one", files), ("other", files[::-1])):
        Corpus(tmp_path / name).ingest(*order, language="en")
    one, other = Corpus(tmp_path / "one"), Corpus(tmp_path / "other")
    assert one.pvccs() == other.pvccs()
    assert sum(one.verbs().values()) == len(A)
    assert {"OBJ", "IOBJ"} <= {slot for pvcc in one.pvccs() for slot in pvcc.slots}
    one.remove(files[1])
    assert holds(one, A)


def test_a_mended_file_replaces_itself(store, tmp_path):
    file = save(tmp_path / "a", A[:100], "1\tbroken\n\n", A[101:])
    cli("ingest", file, "--store", store, "--language", "en", "--meta", "genre=news", status=3)
    assert "a:801: a line has 2" in cli("status", "--store", store).stdout
    said = cli("ingest", save(file, A[:-1]), "--store", store).stderr
    assert "a correction; it replaces what the path held" in said
    assert holds(Corpus(store), A[:-1])
    (document,) = Corpus(store).documents()
    assert (document.id, document.sentences, document.meta) == (str(file), 199, {"genre": "news"})
    assert Corpus(store).status().refusals == []


def test_other_text_at_a_known_path_is_new(corpus, tmp_path):
    (remark,) = corpus.ingest(save(tmp_path / "a", C)).remarks
    assert "what the path held stays too" in remark
    assert holds(corpus, A, B, C)
    assert names(corpus.documents()) == ["a", "a@2", "b"]
    corpus.remove(document=remark.split("'")[1])
    assert holds(corpus, B, C)


def test_a_folder_is_removed_as_it_was_given(corpus, tmp_path, monkeypatch):
    (folder := tmp_path / "a.d").mkdir()
    (folder / "link").symlink_to(tmp_path / "b")
    (folder / "broken").write_text("[{}]")
    deleted = save(folder / "c", C)
    with pytest.raises(VerblatticeError, match="broken"):
        corpus.ingest(folder)
    deleted.unlink()
    monkeypatch.chdir(folder)
    with pytest.raises(VerblatticeError, match="name is empty"):
        corpus.remove("")
    assert sorted(names(corpus.remove(folder))) == ["b", "c"]
    assert holds(corpus, A)
    assert not corpus.status().refused_files
    with pytest.raises(VerblatticeError, match="no document comes from"):
        corpus.remove(folder)


def test_replace(corpus, tmp_path):
    with pytest.raises(VerblatticeError, match="no document comes from"):
        corpus.ingest(save(tmp_path / "c", C), replace=tmp_path / "mistyped")
    with pytest.raises(VerblatticeError, match="a stays"):
        corpus.ingest(save(tmp_path / "prose", "Once upon a time\n"), replace=tmp_path / "a")
    assert holds(corpus, A, B)
    (tmp_path / "a").unlink()
    cli("ingest", tmp_path / "c", "--replace", tmp_path / "a", "--store", corpus.path)
    assert holds(corpus, B, C)
    corpus.ingest(save(tmp_path / "b", A), replace=tmp_path / "b")
    assert holds(corpus, A, C)
    assert names(corpus.documents()) == ["b", "c"]


def test_documents_have_ids_dates_and_metadata(store, tmp_path):
    corpus = Corpus(store)
    first = save(
        tmp_path / "a#1",
        as_document("doc1", A[:3], genre="news", dateCreated="2012-3-28"),
        as_document("empty", []),
        as_document("doc2", A[3:5], genre="fiction", date="1999"),
        as_document("doc1", A[5:6]),
    )
    corpus.ingest(first, language="en")
    second = save(tmp_path / "b", as_document("doc1", B[:4], genre="news", date="2001"))
    cli(
        "ingest",
        second,
        "--date",
        "2020-05",
        "--meta",
        "genre=blog",
        "--meta",
        "by=a=b",
        "--store",
        store,
    )
    with pytest.warns(UserWarning, match="c:1: cannot read the date '01/02/2024'"):
        corpus.ingest(save(tmp_path / "c", "# meta::date = 01/02/2024\n", C[:2]))
    found = records("documents", "--store", store)
    assert [
        (d["id"].rpartition("/")[2], d["date"], d["sentences"], d["clauses"]) for d in found
    ] == [
        ("a%231#doc1", "2012-03-28", 3, 3),
        ("a%231#doc1@2", today(), 1, 1),
        ("a%231#doc2", "1999", 2, 2),
        ("b#doc1", "2020-05", 4, 4),
        ("c", today(), 2, 2),
    ]
    assert (found[3]["file"], found[3]["meta"]) == (
        str(second),
        {"genre": "blog", "date": "2001", "by": "a=b"},
    )
    assert (
        len(
            records("documents", "--store", store, "--where", "genre=news", "--where", "genre=blog")
        )
        == 2
    )
    assert names(corpus.documents({"date": "2012"})) == ["a%231#doc1"]
    assert (
        "There are: blog, fiction, news"
        in cli("documents", "--store", store, "--where", "genre=News").stderr
    )
    assert (
        "2024-03-07" in cli("ingest", first, "--store", store, "--date", "3/4/20", status=1).stderr
    )


def test_describing_a_file_again_counts_nothing_again(corpus, tmp_path):
    corpus.ingest(tmp_path / "a", meta={"genre": "news"}, date="2001")
    assert [(d.date, d.meta) for d in corpus.documents()] == [
        ("2001", {"genre": "news"}),
        (today(), {}),
    ]
    assert holds(corpus, A, B)


def test_a_grown_file_goes_on_with_its_last_document(store, tmp_path):
    start = as_document("one", A[:5]) + as_document("two", A[5:9], genre="news")
    Corpus(store).ingest(save(tmp_path / "a", start), language="en")
    summary = Corpus(store).ingest(save(tmp_path / "a", start, A[9:12], as_document("one", B[:2])))
    assert summary.taken["sentences"] == 5
    assert [(names([d]), d.sentences) for d in Corpus(store).documents()] == [
        (["a#one"], 5),
        (["a#one@2"], 2),
        (["a#two"], 7),
    ]


def test_remove_by_id_and_by_metadata(store, tmp_path):
    corpus = Corpus(store)
    first = save(
        tmp_path / "a", as_document("doc1", A, genre="news"), as_document("doc2", B, genre="blog")
    )
    corpus.ingest(first, save(tmp_path / "b", as_document("doc1", C, genre="news")), language="en")
    for arguments, cause in (
        ((), "say what to remove"),
        (("--document", "doc1"), "several files have a document 'doc1'"),
        (("--document", "doc2", "--document", "doc3"), "no document 'doc3'"),
        (("--where", "gnere=news"), "no document has the metadata 'gnere'"),
    ):
        assert cause.lower() in cli("remove", *arguments, "--store", store, status=1).stderr.lower()
    assert len(records("remove", "--where", "genre=news", "--dry-run", "--store", store)) == 2
    assert holds(corpus, A, B, C)
    assert names(corpus.remove(first, where={"genre": "news"})) == ["a#doc1"]
    assert holds(corpus, B, C)
    cli("remove", "--document", "a#doc2", "--store", store, cwd=tmp_path)
    assert holds(corpus, C)
    corpus.ingest(first)
    assert holds(corpus, A, B, C)


def test_removed_text_is_in_no_answer_and_purge_takes_it_off_the_disk(corpus, tmp_path):
    secret = [Said(f"whistleblower{n}", "leak", "zzsecret", "to", "press") for n in range(9)]
    secret += [said._replace(verb="take") for said in secret]
    pairs = [pair for pair, _ in random_pairs(3, 200)]
    before = corpus.entry("take").constructions
    corpus.ingest(save(tmp_path / "s", secret), write(tmp_path / "pairs", pairs))
    assert "zzsecret" in repr(corpus.entry("take"))
    revision = corpus.entry("take").revision
    corpus.remove(tmp_path / "s", tmp_path / "pairs")
    assert (corpus.entry("take").constructions, corpus.vpcs()) == (before, [])
    assert "zzsecret" not in repr([corpus.pvccs(), corpus.explain("take", "OBJ"), corpus.verbs()])
    assert "leak" not in cli("pvcc", "leek", "--store", corpus.path).stderr

    assert b"zzsecret" in (corpus.path / "data.mdb").read_bytes()
    cli("purge", "--store", corpus.path)
    content = (corpus.path / "data.mdb").read_bytes()
    assert not any(word in content for word in (b"zzsecret", b"whistleblower", b"leak", b"recoger"))
    assert corpus.entry("take").constructions == before
    assert corpus.entry("take").revision > revision
    assert len(corpus.ingest(tmp_path / "a", save(tmp_path / "c", C)).repeats) == 1
    corpus.remove(tmp_path / "b")
    assert holds(corpus, A, C)
    cli("check", "--store", corpus.path)


def test_removing_the_cause_ends_a_suspension(store, tmp_path):
    good = random_clauses(32, 200, ["take"])
    heavy = [{"verb": "take", "slots": {f"s{n}": w for n in range(8)}, "count": 3} for w in "abc"]
    options = "--store", store, "--max-vertices", 10_000
    cli("ingest", write(tmp_path / "good", good), *options)
    cli("ingest", write(tmp_path / "heavy", heavy), *options, status=3)
    cli("remove", tmp_path / "heavy", *options)
    assert stored_lists(store) == oracle_lists(good)


def test_text_in_another_language_is_refused(corpus, tmp_path):
    said = cli("ingest", save(tmp_path / "de", GERMAN), "--store", corpus.path, status=1).stderr
    assert "evidently in German, and the corpus's language is en" in said
    (refusals,) = corpus.status().refusals
    assert (refusals.source, "German" in refusals.whole) == (str(tmp_path / "de"), True)
    mixed = save(tmp_path / "mixed", as_document("en", C), "# newdoc id = de\n" + GERMAN)
    with pytest.warns(UserWarning, match="mixed:1602: from 'Der Hund.* German"):
        assert corpus.ingest(mixed).refused == {"language": 30}
    assert holds(corpus, A, B, C)

    corpus.ingest(tmp_path / "de", anyway=True)
    assert "schläft" in corpus.verbs()
    assert corpus.status().refused_files == 0
    corpus.remove(tmp_path / "de")
    assert holds(corpus, A, B, C)


def test_corrections_reach_old_and_new_text(store, tmp_path):
    def wrong(sentences):
        return [
            said._replace(lemma="brake") if said.verb == "break" else said for said in sentences
        ]

    corpus = Corpus(store)
    corpus.ingest(save(tmp_path / "a", wrong(A)), language="en")
    table = save(tmp_path / "table", "\ufeffMy table\r\nright,note,wrong\r\nbreak,seen, Brake\r\n")
    said = cli("reextract", "--lemmas", table, "--store", store).stderr
    assert f"Lemmas changed in {sum(s.verb == 'break' for s in A)} sentences" in said
    corpus.ingest(save(tmp_path / "b", wrong(B)))
    assert holds(corpus, A, B)
    assert [document.sentences for document in corpus.documents()] == [200, 200]
    assert (corpus.status().outdated, corpus.reextract().documents) == (0, 0)

    corpus.reextract(save(table, "# None\n"))
    assert holds(corpus, wrong(A), wrong(B))
    corpus.remove(tmp_path / "a")
    assert holds(corpus, wrong(B))


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("a\tb\na → c\n", "table:2: 'a' is corrected to both"),
        ("My table\na\tb\n", "table:1: write the wrong lemma"),
        ("alone\n", "table:1: write the wrong lemma"),
    ],
)
def test_a_table_that_cannot_be_read_changes_nothing(corpus, tmp_path, table, cause):
    with pytest.raises(VerblatticeError, match=cause):
        corpus.reextract(save(tmp_path / "table", table))
    assert corpus.status().corrections == 0


def test_any_series_of_tables_leaves_what_the_last_would(corpus, tmp_path):
    verbs, draw = sorted({said.verb for said in A}), random.Random(1)
    for _ in range(6):
        table = {wrong: draw.choice([*verbs, "other"]) for wrong in draw.sample(verbs, 2)}
        corpus.reextract(save(tmp_path / "table", "".join(f"{a}\t{b}\n" for a, b in table.items())))
        expected = Counter(table.get(said.verb, said.verb) for said in A + B)
        assert corpus.verbs() == expected


def test_corrections_reach_translations(store, tmp_path):
    corpus, pairs = Corpus(store), [pair for pair, _ in random_pairs(3, 300)]
    corpus.ingest(write(tmp_path / "pairs", pairs), language="en")
    before = corpus.vpcs("wake")
    corpus.reextract(save(tmp_path / "table", "despertar\tespabilar\tes\n"))
    assert [
        (v.frequency, {(t.language, t.lemma) for t in v.translations}) for v in corpus.vpcs("wake")
    ] == [(v.frequency, {("es", "espabilar"), ("pt", "despertar")}) for v in before]


def test_newer_rules_reach_what_is_stored(corpus, monkeypatch):
    from verblattice.clauses import slots

    monkeypatch.setattr(rules, "RULES_VERSION", rules.RULES_VERSION + 1)
    monkeypatch.delitem(slots.OF_A_VERB, "obl")
    assert corpus.status().outdated == 2
    assert corpus.reextract().documents == 2
    clauses = [c | {"slots": dict(list(c["slots"].items())[:2])} for c in clauses_of(A, B)]
    assert stored_lists(corpus.path) == oracle_lists(clauses)
    assert corpus.status().outdated == 0
    assert "2 read by older rules" in cli("status", "--store", corpus.path).stdout


def test_aligned_text_has_documents_too(store, tmp_path):
    pick = "pick/VERB/0/root/_/VB up/ADP/1/compound:prt/_/RP"

    def ingest(name, genres, links="0-0 1-0", **options):
        source = "".join(
            f"# newdoc id = {genre}\n# meta::genre = {genre}\n" + conllu(pick) * 3
            for genre in genres
        )
        paths = {
            "target": save(
                tmp_path / f"{name}.es", *(conllu(f"{g}=recoger/VERB/0/root") * 3 for g in genres)
            ),
            "links": save(tmp_path / f"{name}.links", f"{links}\n" * 3 * len(genres)),
        }
        return corpus.ingest(
            save(tmp_path / name, source), language="en", target_language="es", **paths, **options
        )

    def frequencies():
        with warnings.catch_warnings(action="ignore"):
            return [
                [v.frequency for v in corpus.vpcs(method=m, min_frequency=1)]
                for m in ("default", "paper")
            ]

    corpus = Corpus(store)
    ingest("a", ["news", "blog"])
    assert ingest("copy", ["news", "blog"]).known == {"alignments": 6}
    assert frequencies() == [[2], [6]]
    corpus.remove(tmp_path / "a")
    assert frequencies() == [[2], [6]]
    assert [d.sentences for d in corpus.remove(where={"genre": "blog"})] == [3]
    assert frequencies() == [[1], [3]]
    ingest("new", ["talk"], "0-0", replace=tmp_path / "copy.links")
    assert frequencies() == [[1], []]


def test_documents_and_refusals_over_http(daemons, corpus, tmp_path):
    corpus.ingest(tmp_path / "a", meta={"genre": "news"})
    cli("ingest", save(tmp_path / "prose", "Once upon a time\n"), "--store", corpus.path, status=1)
    server = daemons.start("--store", corpus.path, subcommand="serve")
    eventually(lambda: get(server.url)[0] == 200)
    (found,) = json.loads(get(f"{server.url}/api/documents?where=genre=news")[1])["documents"]
    assert (found["file"], found["sentences"]) == (str(tmp_path / "a"), 200)
    assert get(f"{server.url}/api/documents?where=genre")[0] == 400
    (refusals,) = json.loads(get(f"{server.url}/api/status")[1])["refusals"]
    assert "no known format" in refusals["whole"]
    corpus.remove(tmp_path / "prose")
    assert json.loads(get(f"{server.url}/api/status")[1])["refusals"] == []


def test_gums_documents(store):
    file = shared("ud/en_gum-ud-dev.conllu.gz")
    Corpus(store).ingest(file, language="en")
    text, documents = gzip.decompress(file.read_bytes()).decode(), Corpus(store).documents()
    assert len(documents) == text.count("# newdoc id")
    assert sum(document.sentences for document in documents) == text.count("# sent_id")
    (first,) = (one for one in documents if one.id.endswith("#GUM_academic_exposure"))
    assert (first.date, first.meta["genre"]) == ("2012-03-28", "academic")
