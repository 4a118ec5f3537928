"""CoNLL-U and Mazsola files, as they really come."""

import gzip
import json
import os
import unicodedata
from pathlib import Path

import pytest

from tests.support.data import oracle_lists, shared
from tests.support.programs import cli, eventually, stored_lists
from tests.support.trees import conllu, read
from verblattice import Corpus, VerblatticeError
from verblattice.records.notation import spell

ODD = Path(__file__).parent / "data" / "odd-files"
BREAD, HAY = "make + SBJ:baker + OBJ:bread", "eat + SBJ:goat + OBJ:hay"
CLEAN = "# sent_id = a\n" + conllu(
    "Bäcker/NOUN/2/nsubj mögen/VERB/0/root Öl/NOUN/2/obj",
    "Ziegen=Ziege/NOUN/2/nsubj fressen/VERB/0/root Heu/NOUN/2/obj",
)
GERMAN = ["mögen + SBJ:bäcker + OBJ:öl", "fressen + SBJ:ziege + OBJ:heu"]


def clauses(path, *options, status=0):
    done = cli("clauses", path, "--language", "de", *options, status=status)
    found = [json.loads(line) for line in done.stdout.split("\n")[:-1]]
    return [spell(clause["verb"], clause["slots"]) for clause in found], done.stderr


@pytest.mark.parametrize(
    ("name", "expected", "said"),
    [
        ("no-final-blank-line.conllu", [BREAD, HAY], ""),
        ("bom.conllu", [BREAD, HAY], ""),
        ("one-word-range.conllu", ["gehen + SBJ + zu:markt"], ""),
        ("newline-token.conllu", [HAY], "newline-token.conllu:6: refused"),
        ("feats-without-equals.conllu", GERMAN[1:], ""),
        ("u2028-in-form.conllu", ["eat + SBJ:goat + OBJ:hay bales", BREAD], ""),
        ("space-in-lemma.conllu", ["ăn + SBJ:trẻ + OBJ:bánh mì"], ""),
        ("spacy-labels.conllu", ["take + SBJ:cook + OBJ:care + of:knife"], ""),
        ("global-columns.cupt", ["take + SBJ:hiker + OBJ:walk"], ""),
        ("text-comment-wraps.conllu", [BREAD, HAY], "wraps.conllu:3: warning"),
    ],
)
def test_odd_files(name, expected, said):
    found, messages = clauses(ODD / name, status=3 if "refused" in said else 0)
    assert found == expected
    assert said in messages


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        unicodedata.normalize("NFD", CLEAN),
        "\n\n" + CLEAN.replace("\n\n", "\n \n\n\t\n"),
        CLEAN.replace("\n\n", "\n" + "\t" * 9 + "\n").replace("= a", "= a" + "\t" * 9),
        CLEAN.replace("\t_\n", "\t_\t\n"),
        CLEAN.replace("\t_\t_\n", "\n"),
        CLEAN.replace("\n3\t", "\n2.1\tx\tx\tVERB\t_\t_\t_\t_\t2:conj\t_\n3\t"),
        "# global.columns = ID FORM LEMMA UPOS HEAD DEPREL\n" + CLEAN.replace("\t_\t_", ""),
    ],
)
def test_files_as_people_save_them(tmp_path, saved):
    (tmp_path / "in").write_bytes(saved.encode())
    assert clauses(tmp_path / "in")[0] == GERMAN


def test_old_encodings(tmp_path):
    (tmp_path / "in").write_bytes(CLEAN.encode("latin2"))
    assert "--encoding" in clauses(tmp_path / "in", status=1)[1]
    assert clauses(tmp_path / "in", "--encoding", "latin2")[0] == GERMAN


@pytest.mark.parametrize(
    ("damaged", "line", "cause"),
    [
        (conllu("a/NOUN/2/nsubj b/VERB/7/root"), 10, "outside the sentence"),
        (conllu("a/NOUN/2/nsubj b/VERB/1/acl"), 10, "cycle"),
        (conllu("a/NOUN/x/nsubj b/VERB/0/root"), 10, "not a number"),
        (conllu("a/NOUN/2/nsubj b/VERB/0/root").replace("\n2", "\n3"), 11, "has the id '3'"),
        ("1\tonly\tthree\n\n", 10, "3 tab-separated columns"),
    ],
)
def test_a_damaged_sentence_costs_only_itself(tmp_path, damaged, line, cause):
    (tmp_path / "in").write_text(CLEAN + damaged + CLEAN)
    found, messages = clauses(tmp_path / "in", status=3)
    assert found == GERMAN * 2
    assert f"in:{line}: refused" in messages
    assert cause in messages


@pytest.mark.parametrize(
    ("sentence", "cause"),
    [
        ("a=_/NOUN/2/nsubj b=_/VERB/0/root", "no lemmas"),
        ("a/NOUN/_/_ b/VERB/_/_", "no dependency trees"),
        ("a/NOUN/2/comp:obj b/VERB/0/root", "SUD"),
        ("a/NOUN/2/k1 b/VERB/0/main", "scheme is unknown"),
        ("a/k1/2/nsubj b/k5/0/root", "no universal, Penn or STTS tags"),
    ],
)
def test_a_file_that_would_give_junk_is_refused(store, tmp_path, sentence, cause):
    (tmp_path / "in").write_text(conllu(sentence, sentence))
    with pytest.raises(VerblatticeError, match=cause):
        Corpus(store).ingest(tmp_path / "in", language="de")


def test_the_language_and_slot_names_are_fixed(store, tmp_path):
    (tmp_path / "in").write_text(CLEAN)
    (tmp_path / "ad.json").write_text('{"fq": 1, "ACC": "NULL"}\n')
    corpus = Corpus(store)
    with pytest.raises(VerblatticeError, match="--language"):
        corpus.ingest(tmp_path / "in")
    with pytest.raises(VerblatticeError, match="no known format"):
        corpus.ingest(ODD / "empty-side.bitext", language="fr")
    corpus.ingest(tmp_path / "in", language="de-AT")
    assert corpus.ingest(ODD / "one-word-range.conllu").extracted["clauses"] == 1
    with pytest.raises(VerblatticeError, match="--language de, not en"):
        corpus.ingest(ODD / "bom.conllu", language="en")
    with pytest.raises(VerblatticeError, match="SBJ, not NOM"):
        corpus.ingest(tmp_path / "ad.json")


def test_mazsola(tmp_path):
    line = "részt vesz benne . stem@@vesz ACC@@rész INE@@NULL\nno verb here\n"
    (tmp_path / "in").write_text(line)
    done = cli("clauses", tmp_path / "in", status=3)
    slots = {"NOM": None, "ACC": "rész", "INE": None}
    assert json.loads(done.stdout) == {"verb": "vesz", "slots": slots, "text": "részt vesz benne ."}
    assert "in:2: refused" in done.stderr


def test_the_papers_corpus_sample(store):
    summary = Corpus(store).ingest(shared("mazsola/hnc_sample.mazsoladb"), encoding="latin2")
    assert (summary.taken["clauses"], summary.refused) == (1000, {})


def test_words_are_found_in_the_text():
    (sentence,) = read(
        "# text = Er geht im Haus.\n"
        + conllu(
            "Er/PRON/2/nsubj geht/VERB/0/root in/ADP/5/case dem/DET/5/det "
            "Haus/NOUN/2/obl ./PUNCT/2/punct"
        )
    )
    shown = [sentence.text[start:end] for start, end in sentence.spans()]
    assert shown == ["Er", "geht", "im", "im", "Haus", "."]


def test_a_half_written_sentence_waits(daemons, store, tmp_path):
    (inbox := tmp_path / "inbox").mkdir()
    whole = (ODD / "no-final-blank-line.conllu").read_text()
    (inbox / "in").write_text(whole[: whole.rindex("3\thay")])
    daemon = daemons.start(
        "--store", store, "--watch", inbox, "--language", "en", "--interval", 0.1
    )
    eventually(lambda: daemon.metric("records_taken_total") == 1)
    (inbox / "in").write_text(whole)
    eventually(lambda: Corpus(store).verbs() == {"eat": 1, "make": 1})
    assert daemon.metric("records_refused_total") == 0

    (inbox / "bare").write_text(CLEAN.rstrip())
    eventually(lambda: daemon.metric("records_taken_total") == 3)
    os.utime(inbox / "bare", (0, 0))
    eventually(lambda: daemon.metric("records_taken_total") == 4)


@pytest.mark.slow
def test_kafka_and_a_file_give_the_same_lists(cluster, tmp_path):
    text = gzip.decompress(shared("ud/en_ewt-ud-dev.conllu.gz").read_bytes()).decode()
    sentences = text.split("\n\n")[:-1]
    (tmp_path / "all").write_text(text)
    Corpus(tmp_path / "direct").ingest(tmp_path / "all", language="en")
    cluster.daemon("--language", "en").ready()
    cluster.send("sentences", [sentence.encode() for sentence in sentences[:1000]])
    (tmp_path / "rest").write_text("\n\n".join(sentences[1000:]))
    cli("send", tmp_path / "rest", *cluster.options)
    cluster.await_lists(stored_lists(tmp_path / "direct"))
    assert not cluster.messages("dead-letters")


def test_sentence_records(cluster):
    words = [("Goats", "goat", "NOUN", 2, "nsubj"), ("bleat", "bleat", "VERB", 0, "root")]
    tokens = [dict(zip(("form", "lemma", "upos", "head", "deprel"), w, strict=True)) for w in words]
    others = [
        {
            "tokens": [
                tokens[0] | {"form": lemma, "lemma": lemma, "feats": {"Number": "Sing"}},
                tokens[1],
            ]
        }
        for lemma in ("lamb", "kid")
    ]
    cluster.daemon("--language", "en").ready()
    cluster.send("sentences", [[{"tokens": tokens}, *others] * 2, {"tokens": [{"form": "Hi"}]}])
    clauses = [{"verb": "bleat", "slots": {"SBJ": subject}} for subject in ("goat", "lamb", "kid")]
    cluster.await_lists(oracle_lists(clauses))
    assert [letter["reason"] for letter in eventually(lambda: cluster.values("dead-letters"))] == [
        "lemmas"
    ]
