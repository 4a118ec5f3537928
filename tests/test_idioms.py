"""Idiom or literal?"""

import json
import random
import shutil
from collections import Counter
from itertools import combinations

import msgspec
import pytest

from tests.support.data import write
from tests.support.programs import cli, eventually, records
from tests.support.texts import random_sentences, save
from tests.support.trees import conllu
from verblattice import Corpus, VerblatticeError, validate
from verblattice.idioms import models
from verblattice.idioms.attraction import attractions
from verblattice.records.candidate import Candidate, CandidateRecord
from verblattice.store import words as words_table
from verblattice.store.store import Store
from verblattice.store.words import Moment
from verblattice.views.verdicts import Counted, Judge

ABSTRACT = "committee negotiation agreement conference delegation relationship diplomacy".split()
CONCRETE = "pond axe boot duck lake ship fish".split()


def candidate(text, name="c", idiom="break the ice"):
    """Each word is `[*]form[=lemma]/UPOS`, starred if it is in the phrase."""
    tokens, span = [], []
    for index, word in enumerate(text.split()):
        written, upos = word.lstrip("*").split("/")
        form, _, lemma = written.partition("=")
        tokens.append({"form": form, "lemma": lemma or form, "upos": upos})
        span += [index] * word.startswith("*")
    return {"id": name, "idiom": idiom, "span": span, "tokens": tokens}


def uses(seed, number):
    """Every fourth is literal."""
    chance, made = random.Random(seed), []
    for index in range(number):
        a, b, c = chance.sample(ABSTRACT if index % 4 else CONCRETE, 3)
        middle = "*the/DET" if index % 4 else chance.choice(["some/DET", "the/DET pond/NOUN"])
        text = f"{a}/NOUN *broke=break/VERB {middle} *ice/NOUN at/ADP {b}/NOUN {c}/NOUN ./PUNCT"
        made.append(candidate(text, f"{seed}-{index}"))
    return made


def test_the_appendix():
    text = (
        "Si/SCONJ me/PRON mientes/VERB ,/PUNCT te/PRON *parto/VERB *tu/DET *mandarina/NOUN *en/ADP "
        "*gajos/NOUN ,/PUNCT me/PRON dijo/VERB mi/DET amigo/NOUN"
    )
    alone = {"parto": 49_500_000, "mandarina": 8_010_000, "gajos": 560_000}
    together = {
        # The text has only the last digits of this one. It is the figure that gives its ILA.
        "parto": {"mandarina": 54_450, "gajos": 14_389_650, "mientes": 562, "dijo": 1_297},
        "mandarina": {"gajos": 1_649_259, "mientes": 61, "dijo": 3_204},
        "gajos": {"mientes": 1, "dijo": 20, "amigo": 37},
    }
    checked = msgspec.convert(candidate(text), CandidateRecord).checked(False)
    ila, cal = attractions(checked, alone.get, lambda a, b: together[a].get(b, 0))
    assert (round(ila, 5), round(cal, 7)) == (0.04977, 0.0000137)


def test_counts_equal_a_recount_in_any_batching(store, tmp_path, monkeypatch):
    monkeypatch.setattr(words_table, "FULL_BYTES", 100)
    sentences = list({repr(use["tokens"]): use for use in uses(1, 200)}.values())[:120]
    for start, end in ((0, 1), (1, 70), (70, 72), (72, 120)):
        Corpus(store).ingest(write(tmp_path / str(start), sentences[start:end]), language="en")
    sets = [{t["lemma"] for t in s["tokens"] if t["upos"] in ("NOUN", "VERB")} for s in sentences]
    with Store(store) as opened:
        for known in (120, 71):
            judge = Counted(opened, Moment(known, 10**6))
            with opened.reading() as judge._cursors:
                for a, b in combinations(["break", "ice", "the", *ABSTRACT, *CONCRETE], 2):
                    both = set(judge.holding(a).tolist()) & set(judge.holding(b).tolist())
                    assert len(both) == sum({a, b} <= lemmas for lemmas in sets[:known])


def test_the_papers_method_on_a_store(store, tmp_path):
    texts = [
        "break/VERB ice/NOUN",
        "break/VERB ice/NOUN duck/NOUN",
        "break/VERB",
        "broke=break/VERB",
    ]
    Corpus(store).ingest(write(tmp_path / "in", map(candidate, texts)), language="en")
    asked = write(tmp_path / "asked", [candidate("*break/VERB *the/DET *ice/NOUN a/DET duck/NOUN")])
    (verdict,) = records("validate", asked, "--store", store, "--method", "paper")
    assert verdict["parts"] == pytest.approx({"ila": (2 / 4) / 3, "cal": (1 / 4 + 1 / 2) / 6})
    assert (verdict["verdict"], verdict["enough_evidence"]) == ("idiomatic", False)


def test_the_counts_rank_literal_uses_last(store, tmp_path):
    corpus, asked = Corpus(store), uses(3, 12)
    corpus.ingest(write(tmp_path / "in", uses(2, 80)), language="en")
    unknown = candidate("*spill/VERB *the/DET *beans=bean/NOUN", "new", "spill the beans")
    *verdicts, last = corpus.validate(write(tmp_path / "asked", [*asked, unknown]), method="counts")
    assert set(sorted(range(12), key=lambda n: verdicts[n].score)[:3]) == {0, 4, 8}
    assert all(verdict.enough_evidence and "company" in verdict.parts for verdict in verdicts)
    assert (last.evidence, last.enough_evidence) == (0, False)
    assert corpus.validate(write(tmp_path / "one", asked[5:6]), method="counts") == verdicts[5:6]
    shown = cli("validate", tmp_path / "asked", "--store", store, "--method", "counts").stdout
    assert "too little evidence" in shown


def test_without_the_extra_it_counts_and_says_how_to_get_it(store, tmp_path, monkeypatch):
    monkeypatch.setattr(models, "LIBRARIES", ("no_such_library",))
    Corpus(store).ingest(asked := write(tmp_path / "in", uses(2, 8)), language="en")
    with pytest.warns(UserWarning, match=r"pip install '\.\[idioms\]'"):
        assert {verdict.method for verdict in Corpus(store).validate(asked)} == {"counts"}
    with pytest.raises(VerblatticeError, match="needs a --store"):
        validate(asked)


def test_a_method_that_only_a_later_release_knows(store, tmp_path):
    Corpus(store).ingest(write(tmp_path / "in", uses(2, 8)), language="en")
    asked = msgspec.convert(uses(3, 1)[0], CandidateRecord).checked(False)
    asked.method = "oracle"
    logged = msgspec.msgpack.decode(msgspec.msgpack.encode(asked), type=Candidate)
    with Store(store) as opened:
        assert Judge(opened, None, "counts").verdicts([logged])[0].method == "counts"


def test_with_a_tree_the_words_must_make_one_phrase(tmp_path):
    sentences = {
        "passive": "bucket/NOUN/3/nsubj:pass was=be/AUX/3/aux:pass kicked=kick/VERB/0/root",
        "relative": "bucket/NOUN/0/root that/PRON/8/obj the/DET/6/det very/ADV/5/advmod "
        "old/ADJ/6/amod man/NOUN/8/nsubj finally/ADV/8/advmod kicked=kick/VERB/1/acl:relcl",
        "oblique": "kick/VERB/0/root it/PRON/1/obj into/ADP/4/case bucket/NOUN/1/obl",
        "subject": "bucket/NOUN/2/nsubj kicked=kick/VERB/0/root",
        "apart": "kick/VERB/0/root and/CCONJ/3/cc fill/VERB/1/conj it/PRON/3/obj "
        "by/ADP/6/case bucket/NOUN/3/obl",
        "open": "keep/VERB/0/root eye/NOUN/1/obj on/ADP/4/case goat/NOUN/1/obl",
        "nested": "keep/VERB/0/root eye/NOUN/1/obj on/ADP/4/case goat/NOUN/2/nmod",
        "turned": "insist/VERB/0/root on/SCONJ/3/mark keep/VERB/1/advcl eye/NOUN/3/obj",
    }
    (tmp_path / "text").write_text(
        "".join(f"# sent_id = {k}\n{conllu(s)}" for k, s in sentences.items())
    )
    (tmp_path / "idioms").write_text("kick the bucket\nkeep an eye on\n")
    found = cli(
        "candidates", tmp_path / "text", "--idioms", tmp_path / "idioms", "--language", "en"
    )
    assert [json.loads(line)["id"] for line in found.stdout.splitlines()] == [
        "passive#1",
        "relative#1",
        "open#1",
        "nested#1",
    ]


def test_bad_candidates(store, tmp_path):
    good = uses(4, 1)[0]
    Corpus(store).ingest(write(tmp_path / "in", [good]), language="en")
    bare = [{"form": token["form"], "upos": token["upos"]} for token in good["tokens"]]
    bad = [good | {"span": [1, 99]}, good | {"span": [-1]}, good | {"tokens": bare}, good]
    done = cli(
        "validate", write(tmp_path / "bad", bad), "--store", store, "--method", "counts", status=3
    )
    first, second, third = done.stderr.splitlines()[:3]
    assert "bad:1: refused: the span is outside" in first
    assert "outside" in second
    assert "has no lemma" in third
    assert len(done.stdout.splitlines()) == 2


def test_finding_candidates(store, tmp_path):
    def tagged(*sentences):
        return conllu(*(" ".join(f"{word}/_/_" for word in s.split()) for s in sentences))

    Corpus(store).ingest(write(tmp_path / "in", uses(5, 4)), language="en")
    (tmp_path / "text").write_text(
        tagged(
            "She/PRON spilt=spill/VERB all/DET the/DET bean/NOUN",
            "The/DET ice/NOUN was=be/AUX broken=break/VERB",
            "He/PRON pulls=pull/VERB my/PRON leg/NOUN",
            "break/VERB a/DET big/ADJ old/ADJ tray/NOUN of/ADP ice/NOUN",
        )
    )
    (tmp_path / "idioms").write_text("# Mine\nspill the beans\nBreak the ice\npull someone's leg\n")
    options = tmp_path / "text", "--store", store, "--idioms", tmp_path / "idioms"
    found = cli("candidates", *options).stdout
    assert [(c["idiom"], c["span"]) for c in map(json.loads, found.splitlines())] == [
        ("spill the beans", [1, 4]),
        ("Break the ice", [1, 3]),
        ("pull someone's leg", [1, 3]),
    ]
    (tmp_path / "found").write_text(found)
    counted = "--store", store, "--method", "counts"
    assert records("validate", tmp_path / "found", *counted) == records(
        "validate", *options, *counted
    )
    assert "--idioms" in cli("validate", tmp_path / "text", *counted, status=1).stderr


def test_the_stores_own_constructions_are_found_by_their_clauses(store, tmp_path):
    sentences = random_sentences(161, 300)
    Corpus(store).ingest(file := save(tmp_path / "in", sentences), language="en")
    hits = Counter(v.idiom for v in Corpus(store).validate(file, own_idioms=True, method="paper"))
    assert (
        hits == {str(p): p.frequency for p in Corpus(store).pvccs() if any(p.slots.values())} != {}
    )


@pytest.mark.slow
def test_kafka_gives_the_commands_verdict_once(cluster, store, tmp_path):
    asked, direct = uses(7, 40), Corpus(tmp_path / "direct")
    asked[::2] = [one | {"method": "counts"} for one in asked[::2]]
    direct.ingest(write(tmp_path / "in", uses(6, 80)), language="en")
    expected = json.loads(msgspec.json.encode(direct.validate(write(tmp_path / "asked", asked))))
    daemons = [cluster.daemon("--language", "en", store=name).ready() for name in ("store", "b")]
    cli("send", tmp_path / "in", "--as-sentences", *cluster.options)
    eventually(lambda: sum(d.metric("records_taken_total") for d in daemons) == 80)
    cluster.send("candidates", [*asked[:20], asked[0] | {"span": [99]}])
    eventually(lambda: sum(d.metric("verdicts_total") for d in daemons) == 20)
    for daemon in daemons:
        daemon.stop()
    shutil.rmtree(store)
    cli("send", write(tmp_path / "rest", asked[20:]), *cluster.options)
    cluster.daemon()
    eventually(lambda: len(cluster.values("verdicts")) >= 40)
    assert sorted(cluster.values("verdicts"), key=repr) == sorted(expected, key=repr)
    assert len(cluster.messages("dead-letters")) == 1
