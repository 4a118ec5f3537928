"""Whole translations of constructions."""

import json
import random

import msgspec
import pytest

from tests.support.data import shared, write
from tests.support.programs import cli, eventually, records
from tests.support.trees import conllu, read
from verblattice import Corpus, VerblatticeError
from verblattice.store import snapshots

TAKE_PART = (
    "{n}/PROPN/2/nsubj took=take/VERB/0/root part/NOUN/2/obj in/ADP/5/case it/PRON/2/obl",
    "{n}/PROPN/2/nsubj participó=participar/VERB/0/root en/ADP/4/case eso/PRON/2/obj",
    "1-1 3-2",
)
GET_ALONG = (
    "{n}/PROPN/2/nsubj get/VERB/0/root along/ADV/2/advmod",
    "{n}/PROPN/3/nsubj se=él/PRON/3/expl:pv llevan=llevar/VERB/0/root bien/ADV/3/advmod",
    "1-2 2-3",
)
TAKE_IT_OFF = (
    "{n}/PROPN/2/nsubj took=take/VERB/0/root off/ADP/2/compound:prt hats=hat/NOUN/2/obj",
    "{n}/PROPN/3/nsubj se=él/PRON/3/expl:pv quitó=quitar/VERB/0/root sombreros=sombrero/NOUN/3/obj",
    "1-2 3-3",
)
TAKE_OFF = (
    "{n}/PROPN/2/nsubj took=take/VERB/0/root off/ADP/2/compound:prt",
    "{n}/PROPN/2/nsubj despegó=despegar/VERB/0/root",
    "",
)
UNANSWERED = (TAKE_OFF[0], "{n}/PROPN/0/root adiós/INTJ/1/discourse", "")
KINDS = [TAKE_PART, GET_ALONG, TAKE_IT_OFF, TAKE_OFF, UNANSWERED]


def pairs(kind, names, code="es"):
    def side(words, name):
        return msgspec.to_builtins(read(conllu(words.format(n=f"N{name}")))[0].wire())

    return [
        {
            "source": side(kind[0], n),
            "target": side(kind[1], n),
            "links": kind[2],
            "target_language": code,
        }
        for n in names
    ]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("aligned")
    every = [pair for kind in KINDS[:4] for pair in pairs(kind, range(6))] + pairs(UNANSWERED, "ab")
    Corpus(folder / "store").ingest(write(folder / "in", every), language="en")
    return Corpus(folder / "store")


def best(found):
    return {
        one.citation: (one.translations[0].citation, one.translations[0].share) for one in found
    }


def test_a_translation_is_whole_and_marked(corpus):
    (found,) = records("translate", "took", "OBJ:part + in", "--store", corpus.path)
    (whole,) = found["translations"]
    assert (found["slots"], found["frequency"]) == ({"SBJ": None, "OBJ": "part", "in": None}, 6)
    assert [
        whole[name] for name in ("language", "verb", "slots", "citation", "frequency", "share")
    ] == ["es", "participar", {"SBJ": None, "en": None}, "participar en", 6, 1]
    shown = cli("translate", "take", "part + in", "--store", corpus.path).stdout
    assert "[took] [part] [in] it  →  N" in shown
    assert "[participó] [en] eso" in shown


def test_each_frame_has_its_own_and_shares_count_unanswered_uses(corpus):
    assert (
        best(corpus.translate("take off")).items()
        >= {
            "take off": ("despegar", 0.75),
            "take off sth": ("quitarse algo", 1),
        }.items()
    )


def translations_of(store, verb, construction, kinds):
    """Each kind of pair comes with its number of uses."""
    every = [
        p for n, (kind, uses) in enumerate(kinds) for p in pairs(kind, range(n * 99, n * 99 + uses))
    ]
    (corpus := Corpus(store)).ingest(write(store.with_suffix(".in"), every), language="en")
    (found,) = corpus.translate(verb, construction)
    return [(one.citation, one.frequency) for one in found.translations]


def test_a_verb_that_has_lost_its_counterpart_is_no_translation(store):
    source = "{n}/PROPN/2/nsubj knows=know/VERB/0/root about/ADP/4/case it/PRON/2/obl"
    bare = "{n}/PROPN/2/nsubj sabe=saber/VERB/0/root"
    kinds = [((source, bare, "1-1"), 9)] + [
        ((source, f"{bare} {word}/ADP/4/case eso/PRON/2/obl", "1-1 3-3"), uses)
        for word, uses in (("de", 3), ("sobre", 2))
    ]
    assert translations_of(store, "know", "about", kinds) == [("saber de", 3), ("saber sobre", 2)]


def test_a_doubled_indirect_object_is_cited_once(store):
    kind = (
        "{n}/PROPN/2/nsubj lent=lend/VERB/0/root it/PRON/2/obj to/ADP/5/case Ann/PROPN/2/obl",
        "{n}/PROPN/3/nsubj le=él/PRON/3/iobj/Case=Dat prestó=prestar/VERB/0/root eso/PRON/3/obj "
        "a/ADP/6/case Ana/PROPN/3/obl",
        "1-2 2-3 4-5",
    )
    assert translations_of(store, "lend", "OBJ + to", [(kind, 5)]) == [("prestar algo a", 5)]


def test_a_phrase_leaves_out_a_modifier_that_is_not_linked(store):
    source = "{n}/PROPN/2/nsubj hurried=hurry/VERB/0/root"
    verb = "{n}/PROPN/2/nsubj fue=ir/VERB/0/root"
    kinds = [
        ((source, f"{verb} {word}/ADV/4/advmod deprisa/ADV/2/advmod", "1-3"), 3)
        for word in ("muy", "tan")
    ]
    assert translations_of(store, "hurry", "SBJ", kinds) == [("ir deprisa", 6)]


def test_a_vpc_gains_the_whole_translation(corpus):
    (vpc,) = corpus.vpcs("get along")
    (whole,) = vpc.translations
    assert (vpc.verb, vpc.particle, whole.lemma, whole.citation) == (
        "get",
        "along",
        "llevar",
        "llevarse bien",
    )
    assert [one.share for one in corpus.vpcs("took off")[0].translations] == [0.429, 0.429]


def test_empty_lists_of_aligned_text_say_why(corpus):
    with pytest.warns(UserWarning, match="also ingest its source file"):
        assert not corpus.pvccs()
    for verb in (None, "take"):
        with pytest.warns(UserWarning, match="that takes 99 uses and a translation"):
            assert not corpus.vpcs(verb, min_frequency=99)


def test_the_other_way(corpus):
    with pytest.warns(UserWarning, match="Looking this way"):
        assert best(corpus.translate("llevarse", source="es"))["llevarse bien"] == ("get along", 1)
    with pytest.raises(VerblatticeError, match="no translation into es has the verb 'volar'"):
        corpus.translate("volar", source="es")
    with pytest.warns(UserWarning, match="No aligned clause is take"):
        assert corpus.translate("take", "OBJ:bus") == []


def test_entries_and_exports_show_them(corpus, store, tmp_path):
    assert "llevarse bien" in cli("entry", "get", "--store", corpus.path).stdout
    assert "participar en" in cli("export", "--store", corpus.path).stdout
    (tmp_path / "text").write_text(conllu(*(TAKE_PART[0].format(n=n) for n in "ABC")))
    Corpus(store).ingest(tmp_path / "text", corpus.path.parent / "in", language="en")
    assert Corpus(store).entry("take").constructions[0].translations[0].citation == "participar en"
    for name in ("dmlex", "entries"):
        assert "participar en" in cli("export", "--format", name, "--store", store).stdout


def test_a_target_with_no_tree_gives_single_verbs(store, tmp_path):
    every = pairs(TAKE_PART, range(5))
    for token in (token for pair in every for token in pair["target"]["tokens"]):
        del token["head"], token["deprel"]
    Corpus(store).ingest(write(tmp_path / "in", every), language="en")
    assert best(Corpus(store).translate("take", "OBJ:part + in")) == {
        "take part in sth": ("participar", 1)
    }


def test_fused_and_separated_uses_are_of_one_headword(store, tmp_path):
    english = "{n}/PROPN/2/nsubj happened=happen/VERB/0/root"
    apart = "{n}/PROPN/2/nsubj fand=finden/VERB/0/root statt/ADP/2/compound:prt"
    fused, other = (
        "{n}/PROPN/2/nsubj " + f"{verb}/VERB/0/root"
        for verb in ("stattfindet=stattfinden", "antwortet=antworten")
    )
    every = [
        p
        for words, n in ((apart, 2), (fused, 3), (other, 9))
        for p in pairs((words, english, "1-1"), range(n), "en")
    ]
    Corpus(store).ingest(write(tmp_path / "in", every), language="de")
    (vpc,) = Corpus(store).vpcs()
    assert (str(vpc), vpc.verb, vpc.particle, vpc.frequency) == (
        "stattfinden",
        "finden",
        "statt",
        5,
    )
    assert Corpus(store).vpcs("fand statt") == Corpus(store).entry("stattfinden").vpcs == [vpc]


def random_part(seed):
    chance = random.Random(seed)
    return [
        p
        for kind in KINDS
        for code in ("es", "pt")
        for p in pairs(kind, chance.sample(range(40), chance.randint(0, 9)), code)
    ]


def test_any_history_gives_the_translations_of_what_is_left(store, tmp_path, monkeypatch):
    monkeypatch.setattr(snapshots, "MIN_TAIL", 10)
    files, corpus = [write(tmp_path / str(n), random_part(n)) for n in range(6)], Corpus(store)
    for number, file in enumerate(files):
        corpus.ingest(file, language="en")
        if number in (2, 4):
            corpus.remove(files[number - 1])
    Corpus(tmp_path / "fresh").ingest(*(files[n] for n in (5, 4, 2, 0)), language="en")
    expected = records("export", "--store", tmp_path / "fresh")
    assert records("export", "--store", store) == expected
    cli("check", "--store", store)
    corpus.purge()
    assert records("export", "--store", store) == expected
    assert records("translate", "despegar", "--from", "es", "--store", store)


@pytest.mark.slow
def test_through_kafka_with_a_kill_and_a_withdrawal(cluster, tmp_path):
    store = tmp_path / "direct"
    files = [write(tmp_path / str(n), random_part(n)) for n in range(3)]
    daemon = cluster.daemon("--language", "en").ready()
    cli("send", *files[:2], *cluster.options)
    eventually(lambda: daemon.metric("constructions_added_total", kind="translation"))
    daemon.kill()
    cli("remove", files[0], *cluster.options)
    cli("send", files[2], *cluster.options)
    cluster.daemon()
    Corpus(store).ingest(*files[1:], language="en")
    expected = records("export", "--kind", "translation", "--store", store)
    asked = "subscribe", "--once", "--entries", "--kind", "translation", *cluster.options
    assert len(expected) > 3
    eventually(
        lambda: sorted(map(json.dumps, records(*asked))) == sorted(map(json.dumps, expected))
    )


@pytest.mark.slow
def test_tatoeba(store):
    folder, corpus = shared("tatoeba-en-es"), Corpus(store)
    files = {"target": folder / "es.conllu.gz", "links": folder / "en-es.sparse.align.gz"}
    corpus.ingest(folder / "en.conllu.gz", language="en", target_language="es", **files)
    vpcs = corpus.vpcs(known=shared("known-vpcs.tsv"))
    assert len(vpcs) >= 195
    assert sum(vpc.known for vpc in vpcs) >= 0.92 * len(vpcs)
    assert "eat together" not in map(str, vpcs)
    assert corpus.translate("take", "OBJ:part + in")[0].translations[0].citation == "participar en"
    assert corpus.vpcs("get along")[0].translations[0].citation.startswith("llevarse bien")
