"""A case for each rule. The trees and their outcomes are model-labelled."""

import gzip
import json
from collections import Counter

import pytest

from tests.support.data import shared
from tests.support.programs import cli
from tests.support.trees import clauses_of, conllu, read
from verblattice import Corpus
from verblattice.clauses.extract import extract
from verblattice.clauses.languages import language
from verblattice.clauses.slots import SlotFinder
from verblattice.clauses.tree import Tree

ENGLISH = {
    "according=accord/VERB/3/case to/ADP/1/fixed rumour/NOUN/5/obl Ann/PROPN/5/nsubj "
    "left=leave/VERB/0/root": ["leave + SBJ + according to:rumour"],
    "pick/VERB/0/root it/PRON/1/obj up/ADP/1/compound:prt": ["pick up + SBJ + OBJ"],
    "picked=pick_up/VERB/0/root up/ADP/1/compound:prt": ["pick up + SBJ"],
    "look/VERB/0/root forward/ADV/1/advmod to/SCONJ/4/mark leaving=leave/VERB/1/advcl": [
        "look forward + SBJ + to",
        "leave + SBJ",
    ],
    "get/VERB/0/root just/ADV/1/advmod two/NUM/1/obj": ["get + SBJ + OBJ"],
    "hay/NOUN/3/nsubj:pass is/AUX/3/aux:pass eaten=eat/VERB/0/root by/ADP/5/case "
    "goats=goat/NOUN/3/obl:agent": ["eat + SBJ:goat + OBJ:hay"],
    "dog/NOUN/3/nsubj:pass was/AUX/3/aux:pass given=give/VERB/0/root food/NOUN/3/obj": [
        "give + SBJ + IOBJ:dog + OBJ:food"
    ],
    "steps=step/NOUN/0/root taken=take/VERB/1/acl/Tense=Past|VerbForm=Part": [
        "take + SBJ + OBJ:step"
    ],
    "cat/NOUN/3/nsubj:pass was/AUX/3/aux:pass looked=look/VERB/0/root at/ADP/3/obl": [
        "look + SBJ + at"
    ],
    "left=leave/VERB/0/root today/NOUN/1/obl:tmod": ["leave + SBJ"],
    "want/VERB/0/root to/PART/3/mark go/VERB/1/xcomp": ["want + SBJ + XCOMP", "go + SBJ"],
    "let/VERB/0/root go/VERB/1/xcomp": ["let + SBJ + XCOMP:go", "go + SBJ"],
    "make/VERB/0/root sure/ADJ/1/xcomp": ["make + SBJ + PRED:sure"],
    "say/VERB/0/root rains=rain/VERB/1/ccomp": ["say + SBJ + CCOMP", "rain + SBJ"],
    "enjoy/VERB/0/root yourself/PRON/1/obj": ["enjoy + SBJ + REFL"],
    "talk/VERB/0/root to/ADP/3/case myself/PRON/1/obl": ["talk + SBJ + to:SELF"],
    "help/VERB/0/root each/DET/1/obj/PronType=Rcp other/ADJ/2/fixed": [
        "help + SBJ + OBJ:each other"
    ],
    "it/PRON/2/expl rains=rain/VERB/0/root": ["rain + SBJ + EXPL:it"],
    "plan/NOUN/0/root that/PRON/4/obj/PronType=Rel we/PRON/4/nsubj made=make/VERB/1/acl:relcl": [
        "make + SBJ + OBJ:plan"
    ],
    "plan/NOUN/0/root we/PRON/3/nsubj made=make/VERB/1/acl:relcl": ["make + SBJ + OBJ:plan"],
    "day/NOUN/0/root we/PRON/3/nsubj met=meet/VERB/1/acl:relcl": ["meet + SBJ"],
    "own/VERB/0/root and/CCONJ/3/cc run/VERB/1/conj shops=shop/NOUN/1/obj": [
        "own + SBJ + OBJ:shop",
        "run + SBJ + OBJ:shop",
    ],
    "eat/VERB/0/root hay/NOUN/1/obj and/CCONJ/4/cc sleep/VERB/1/conj": [
        "eat + SBJ + OBJ:hay",
        "sleep + SBJ",
    ],
    "sit/VERB/0/root in/ADP/3/case it/PRON/1/obl in/ADP/5/case peace/NOUN/1/obl in/ADP/7/case "
    "June=june/NOUN/1/obl": ["sit + SBJ + in:peace"],
    "is=be/AUX/2/cop aware/ADJ/0/root of/ADP/4/case risk/NOUN/2/obl": [
        "be + SBJ + PRED:aware + of:risk"
    ],
    "is=be/AUX/2/cop doctor/NOUN/0/root": [],
    "running=run/VERB/2/amod water/NOUN/0/root": [],
}
SPACY = {
    "is=be/AUX/0/ROOT aware/ADJ/1/acomp of/ADP/2/prep risk/NOUN/3/pobj": [
        "be + SBJ + PRED:aware + of:risk"
    ],
    "ran=run/VERB/0/ROOT out/ADP/1/prep of/ADP/2/prep milk/NOUN/3/pobj": [
        "run + SBJ + out of:milk"
    ],
    "hay/NOUN/3/nsubjpass is/AUX/3/auxpass eaten=eat/VERB/0/ROOT by/ADP/3/agent goat/NOUN/4/pobj": [
        "eat + SBJ:goat + OBJ:hay"
    ],
    "give/VERB/0/ROOT dog/NOUN/1/dative food/NOUN/1/dobj": ["give + SBJ + IOBJ:dog + OBJ:food"],
    "give/VERB/0/ROOT it/PRON/1/dobj to/ADP/1/dative dog/NOUN/3/pobj": [
        "give + SBJ + OBJ + to:dog"
    ],
    "want/VERB/0/ROOT to/PART/3/aux go/VERB/1/xcomp": ["want + SBJ + XCOMP", "go + SBJ"],
    "there/PRON/2/expl is=be/VERB/0/ROOT hope/NOUN/2/attr": ["be + SBJ:hope + EXPL:there"],
}
OTHERS = {
    ("de", "nimmt=nehmen/VERB/0/root teil/ADP/1/compound:prt"): ["teilnehmen + SBJ"],
    ("de", "nimmt=teilnehmen/VERB/0/root teil/ADP/1/compound:prt"): ["teilnehmen + SBJ"],
    ("de", "hilft=helfen/VERB/0/root Kind/NOUN/1/obl:arg/Case=Dat"): ["helfen + SBJ + IOBJ:kind"],
    ("de", "es/PRON/2/nsubj gibt=geben/VERB/0/root Heu/NOUN/2/obj"): [
        "geben + SBJ + EXPL:es + OBJ:heu"
    ],
    ("de", "freut=freuen/VERB/0/root sich/PRON/1/obj darauf/ADV/1/advmod"): [
        "freuen + SBJ + REFL + auf"
    ],
    ("es", "ve=ver/VERB/0/root a/ADP/3/case madre/NOUN/1/obj"): ["ver + SBJ + OBJ:madre"],
    ("es", "se=él/PRON/2/expl:pv queja=quejar/VERB/0/root"): ["quejar + SBJ + REFL"],
    ("hu", "látja=lát/VERB/0/root/Definite=Def"): ["lát + SBJ + OBJ"],
    ("hu", "megy/VERB/0/root meg/ADV/1/compound:preverb"): ["megmegy + SBJ"],
    ("hu", "eltelt=el+telik/VERB/0/root házban=ház/NOUN/1/obl/Case=Ine"): [
        "eltelik + SBJ + INE:ház"
    ],
    ("fi", "asuu=asua/VERB/0/root kerrostalossa=kerros#talo/NOUN/1/obl/Case=Ine"): [
        "asua + SBJ + INE:kerrostalo"
    ],
}


@pytest.mark.parametrize(("sentence", "expected"), (ENGLISH | SPACY).items())
def test_english(sentence, expected):
    assert clauses_of(sentence) == expected


@pytest.mark.parametrize(("case", "expected"), OTHERS.items())
def test_other_languages(case, expected):
    assert clauses_of(case[1], case[0]) == expected


def test_an_enclitic_in_the_lemma_makes_no_new_headword():
    (sentence,) = read(conllu("tenerlo=tener~él/VERB/0/root").replace("~", " "))
    assert [clause.verb for clause in extract(sentence, language("es"), Counter())] == ["tener"]


def test_a_clause_too_large_is_skipped_and_counted():
    obliques = (f"p{'x' * n}/ADP/{2 * n + 3}/case w/NOUN/1/obl" for n in range(11))
    skipped = Counter()
    assert not extract(
        read(conllu("go/VERB/0/root " + " ".join(obliques)))[0], language("en"), skipped
    )
    assert skipped == {"clauses with too many slots": 1}


def test_ewt(ewt):
    def has(verb, **slots):
        return any(p.slots == {"SBJ": None} | slots for p in ewt.pvccs(verb))

    assert has("take", OBJ="care", of=None)
    assert has("give", IOBJ=None, OBJ=None)
    assert has("say", CCOMP=None)
    assert has("pick up", OBJ=None)


def test_no_pronoun_name_or_number_fills_a_slot():
    fillers = 0
    for path in shared("ud").glob("en_ewt-*"):
        for sentence in read(gzip.decompress(path.read_bytes()).decode()):
            tree = Tree(sentence)
            for verb in (word for word, tag in enumerate(tree.upos) if tag == "VERB"):
                for slot, element in SlotFinder(tree, language("en"), verb, verb).find([]).items():
                    if element.filler not in (None, "SELF", "each other", "one another"):
                        fillers += 1
                        assert slot == "EXPL" or tree.upos[element.word] not in (
                            "PRON",
                            "PROPN",
                            "NUM",
                        )
    assert fillers > 15_000


def test_hungarian_take_part(store):
    Corpus(store).ingest(*shared("ud").glob("hu_*"), language="hu")
    found = [str(p) for p in Corpus(store).pvccs("vesz") if "rész" in p.slots.values()]
    assert found == ["vesz + SBJ + OBJ:rész + INE"]


def test_the_pronoun_preset_cleans_the_papers_table(tmp_path):
    plain, freed = Corpus(tmp_path / "plain"), Corpus(tmp_path / "freed")
    plain.ingest(shared("sass2019/huz.test.json"))
    freed.ingest(shared("sass2019/huz.test.json"), free_fillers="hu-pronouns")
    before, after = ({str(p): p.frequency for p in c.pvccs("huz", 20)} for c in (plain, freed))
    pronoun_rows = {"huz + NOM:aki + ACC", "huz + NOM + ACC + TEM:az"}
    assert before.keys() - after.keys() == pronoun_rows
    assert all(after[row] >= before[row] for row in before.keys() - pronoun_rows)


def test_freed_fillers_are_fixed_with_the_store(store, tmp_path):
    (tmp_path / "in").write_text('{"verb": "lát", "slots": {"ACC": "az", "SUB": "maga"}}')
    shown = cli("clauses", tmp_path / "in", "--free-fillers", "hu-pronouns").stdout
    assert json.loads(shown)["slots"] == {"ACC": None, "SUB": "maga"}
    cli("ingest", tmp_path / "in", "--store", store)
    refusal = cli("ingest", tmp_path / "in", "--store", store, "--free-fillers", "az", status=1)
    assert "--free-fillers none, not az" in refusal.stderr
