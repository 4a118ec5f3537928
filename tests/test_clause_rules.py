"""A case for each rule. The trees and their outcomes are model-labelled."""

import gzip
import json
from collections import Counter
from pathlib import Path

import pytest

from tests.support.data import CASE_FILES, shared
from tests.support.programs import cli
from tests.support.trees import clauses_in, clauses_of, conllu, read
from verblattice import Corpus, languages
from verblattice.clauses.extract import extract
from verblattice.clauses.headwords import joined
from verblattice.clauses.predicates import predicates
from verblattice.clauses.slots import frame_of
from verblattice.clauses.tree import Tree
from verblattice.consumers import route
from verblattice.languages import language
from verblattice.records import rules
from verblattice.records.lemmas import clean_lemmas
from verblattice.records.profile import Profile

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
    "the/DET/2/det following=follow/VERB/3/nsubj helps=help/VERB/0/root": ["help + SBJ:follow"],
    "lose/VERB/0/root track/NOUN/1/obj of/ADP/4/case time/NOUN/2/nmod": [
        "lose + SBJ + OBJ:track + of:time"
    ],
    "eat/VERB/0/root a/DET/3/det piece/NOUN/1/obj of/ADP/5/case cake/NOUN/3/nmod": [
        "eat + SBJ + OBJ:piece"
    ],
    "get/VERB/0/root in/ADP/3/case touch/NOUN/1/obl with/ADP/5/case us/PRON/3/nmod": [
        "get + SBJ + in:touch + with"
    ],
    "need/VERB/0/root to/PART/5/mark be/AUX/5/cop in/ADP/5/case town/NOUN/1/xcomp": [
        "need + SBJ + XCOMP",
        "be + SBJ + in:town",
    ],
    "get/VERB/0/root started=start/VERB/1/xcomp/_/VBN": ["get + SBJ + PRED:started", "start + SBJ"],
    "sit/VERB/0/root next/ADV/1/advmod to/ADP/4/case door/NOUN/2/obl": ["sit + SBJ + next to:door"],
    "come/VERB/0/root quickly/ADV/1/advmod really/ADV/1/advmod": ["come + SBJ + ADV:quickly"],
}
SPACY = {
    "make/VERB/0/ROOT him/PRON/3/nsubj go/VERB/1/ccomp/_/VB": [
        "make + SBJ + OBJ + XCOMP:go",
        "go + SBJ",
    ],
    "rains=rain/VERB/2/ccomp need/VERB/0/ROOT coat/NOUN/2/dobj": [
        "rain + SBJ",
        "need + SBJ + OBJ:coat",
    ],
    "is=be/AUX/0/ROOT in/ADP/1/prep charge/NOUN/2/pobj of/ADP/3/prep it/PRON/4/pobj": [
        "be + SBJ + in:charge + of"
    ],
    "tell/VERB/0/ROOT him/PRON/1/dobj to/PART/4/aux go/VERB/1/xcomp": [
        "tell + SBJ + IOBJ + XCOMP",
        "go + SBJ",
    ],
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
    # spaCy's German labels
    (
        "de",
        "Er/PRON/2/sb hat=haben/AUX/0/ROOT/_/VAFIN sich/PRON/6/oa auf/ADP/6/mo "
        "Ferien/NOUN/4/nk/Case=Acc gefreut=freuen/VERB/2/oc/_/VVPP",
    ): ["freuen + SBJ + REFL + auf:ferien"],
    (
        "de",
        "Buch/NOUN/2/sb ist=sein/AUX/0/ROOT/_/VAFIN von/ADP/5/sbp Kindern=Kind/NOUN/3/nk "
        "gelesen=lesen/VERB/6/oc/_/VVPP worden=werden/AUX/2/oc/_/VAPP",
    ): ["lesen + SBJ:kind + OBJ:buch"],
    (
        "de",
        "ist=sein/AUX/0/ROOT/_/VAFIN stolz/ADV/1/pd/_/ADJD und/CCONJ/1/cd "
        "nimmt=nehmen/VERB/3/cj/_/VVFIN teil/ADP/4/svp",
    ): ["sein + SBJ + PRED:stolz", "teilnehmen + SBJ"],
    ("de", "wird=werden/AUX/2/aux:pass getanzt=tanzen/VERB/0/root"): ["tanzen + SBJ"],
    ("de", "kämpft=kämpfen/VERB/0/root vor/ADP/1/obl allem/PRON/2/fixed"): ["kämpfen + SBJ"],
    ("es", "participa=participar/VERB/0/ROOT en/ADP/3/case juego/NOUN/1/obj"): [
        "participar + SBJ + en:juego"
    ],
    ("es", "habla=hablar/VERB/0/root conmigo=yo/PRON/1/obl/Case=Com"): ["hablar + SBJ + con"],
    ("es", "levantarse/VERB/0/root"): ["levantar + SBJ + REFL"],
    ("es", "fue=ser/AUX/2/aux:pass elegido=elegir/VERB/0/root"): ["elegir + SBJ + OBJ"],
    ("it", "mi/PRON/2/expl lavo=lavare/VERB/0/root/Number=Sing|Person=1"): ["lavare + SBJ + REFL"],
    ("it", "mi/PRON/2/obj lava=lavare/VERB/0/root/Number=Sing|Person=3"): ["lavare + SBJ + OBJ"],
    ("sv", "vi/PRON/2/nsubj lär=lära/VERB/0/root oss=vi/PRON/2/iobj"): ["lära + SBJ + REFL"],
    ("sv", "han/PRON/2/nsubj lär=lära/VERB/0/root oss=vi/PRON/2/iobj"): ["lära + SBJ + IOBJ"],
    ("fr", "il=lui/PRON/3/expl:subj y/PRON/3/expl:comp a=avoir/VERB/0/root"): [
        "avoir + SBJ + EXPL:il y"
    ],
    ("fr", "homme/NOUN/0/root né=naître/VERB/1/acl/Tense=Past|VerbForm=Part|Voice=Pass"): [
        "naître + SBJ:homme"
    ],
    (
        "fi",
        "kun/SCONJ/3/mark talo/NOUN/3/obj myytiin=myydä/VERB/4/advcl/Voice=Pass loppu/NOUN/0/root",
    ): ["myydä + SBJ + OBJ:talo"],
    ("el", "παιδί/NOUN/2/nsubj:pass κάθεται=κάθομαι/VERB/0/root/Voice=Pass"): [
        "κάθομαι + SBJ:παιδί"
    ],
    ("el", "αναφέρομαι=αναφέρω/VERB/0/root/Voice=Pass"): ["αναφέρω + SBJ + MID"],
    ("da", "kommet=komme/VERB/0/root/Definite=Def"): ["komme + SBJ"],
    ("ja", "町/NOUN/4/obl に/ADP/1/case は/ADP/1/case 住む/VERB/0/root"): ["住む + SBJ + に:町"],
    ("ja", "本/NOUN/2/nsubj 使用/VERB/0/root さ=する/AUX/2/aux れる/AUX/2/aux"): [
        "使用する + SBJ + OBJ:本"
    ],
    ("tr", "öldürdü=öl/VERB/0/root/Voice=Cau"): ["öldür + SBJ"],
    (
        "pl",
        "list/NOUN/3/nsubj:pass został=zostać/AUX/3/aux:pass "
        "wysłany=wysłać/ADJ/0/root/VerbForm=Part",
    ): ["wysłać + SBJ + OBJ:list"],
    ("pl", "nie/PART/2/advmod/Polarity=Neg mam=mieć/VERB/0/root czasu=czas/NOUN/2/obj/Case=Gen"): [
        "mieć + SBJ + OBJ:czas"
    ],
    ("ru", "купил=купить/VERB/0/root пять/NUM/3/nummod/Case=Acc книг=книга/NOUN/1/obj/Case=Gen"): [
        "купить + SBJ + OBJ:книга"
    ],
    ("nl", "staat=staan/VERB/0/root in/ADP/1/compound:prt het/DET/2/fixed teken/NOUN/2/fixed"): [
        "staan + SBJ + in:teken"
    ],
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


CASES = {
    "de-an-acc": "schreiben + SBJ + an.ACC:chef",
    "de-an-dat": "schreiben + SBJ + an:buch",
    "de-damit": "rechnen + SBJ + mit",
    "de-dazu": "führen + SBJ + zu",
    "en-active-told": "tell + SBJ + IOBJ + CCOMP; rain + SBJ",
    "en-be-in-charge": "be + SBJ + in:charge + of:sale",
    "en-make-sure": "make + SBJ + PRED:sure + CCOMP; come + SBJ",
    "en-passive-told": "tell + SBJ + IOBJ + CCOMP; rain + SBJ",
    "en-remember-ing": "remember + SBJ + GER; call + SBJ",
    "en-remember-to": "remember + SBJ + XCOMP; call + SBJ",
    "en-take-look-at": "take + SBJ + OBJ:look + at",
    "en-take-seriously": "take + SBJ + OBJ + ADV:seriously",
    "es-acabar-de": "acabar + SBJ + XCOMP.de; salir + SBJ",
    "es-tener-que": "tener + SBJ + XCOMP.que; salir + SBJ",
    "fa-lvc": "تصمیم گرفت + SBJ",
    "fa-two-stems": "خورد + SBJ:بز + OBJ:علف",
    "fr-causative": "faire pleurer + SBJ + OBJ",
    "fr-dative-clitic": "parler + SBJ + à",
    "fr-dative-np": "parler + SBJ + à",
    "fr-il-sagit": "agir + SBJ + EXPL:il + REFL + de:chat",
    "it-si-rende": "rendere + SBJ + REFL + OBJ:conto",
    "nl-underscore-lemma": "opruimen + SBJ + OBJ:stal; opruimen + SBJ + OBJ:geitenstal",
    "ru-iobj-ins": "управлять + SBJ + INS:завод",
    "ru-v-acc": "верить + SBJ + в.ACC:удача",
    "sv-sig": "lära + SBJ + REFL + OBJ:svenska",
    "tr-lvc": "yardım et + SBJ + DAT",
    "zh-vv": "打破 + SBJ + OBJ:杯子",
}


@pytest.mark.parametrize("path", sorted((CASE_FILES / "clauses").iterdir()), ids=lambda p: p.stem)
def test_small_cases(path):
    assert "; ".join(clauses_in(path.read_text(), path.name[:2])) == CASES[path.stem]


@pytest.mark.parametrize(
    ("form", "written", "lemma"),
    [
        *(("took", tagged, "take") for tagged in ("take-v", "take_VERB", "take.v.01", " take ")),
        ("tog", "|ta|taga|", "ta"),
        ("je", "být-1_^(a_gloss)", "být"),
        ("anda", "an(ii)", "an"),
        ("vitamin-d", "vitamin-d", "vitamin-d"),
        ("picked", "pick_up", "pick up"),
        ("İstedi", "İste", "iste"),
    ],
)
def test_a_lemmatisers_habits_make_no_new_word(form, written, lemma):
    assert clean_lemmas([form], [written]) == [lemma]


@pytest.mark.parametrize("path", sorted(Path(languages.__file__).parent.glob("*.toml")), ids=str)
def test_a_fused_particle_verb_lives_with_its_base(path):
    its_language, profile = language(path.stem), Profile(shards=128, shards_by_base=True)
    for base in ("nehmen", "tun", "gaan", "ad", "vesz", "leben", "pick"):
        for particle in its_language.plain_particles:
            fused = joined(base, particle, its_language)
            assert profile.shard_of(fused) == profile.shard_of(base), fused
    assert profile.shard_of("kennenlernen") == profile.shard_of("lernen")


def test_reextract_brings_older_rules_up_to_date(tmp_path, monkeypatch):
    path, old, fresh = (
        shared("ud/nl_lassysmall-ud-test.conllu.gz"),
        *map(Corpus, (tmp_path / "old", tmp_path / "fresh")),
    )
    with monkeypatch.context() as patch:
        patch.setattr(rules, "RULES_VERSION", rules.RULES_VERSION - 1)
        for module in (rules, route):
            patch.setattr(module, "language", lambda _: languages.Language())
        old.ingest(path, language="nl")
    fresh.ingest(path, language="nl")
    assert "deelnemen" in fresh.verbs().keys() - old.verbs().keys()
    assert not [verb for verb in fresh.verbs() if "_" in verb]
    assert old.reextract().documents
    assert (old.verbs(), old.pvccs()) == (fresh.verbs(), fresh.pvccs())
    assert old.entry("deelnemen").constructions == fresh.entry("deelnemen").constructions
    cli("check", "--store", old.path)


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
            for predicate in predicates(tree, language("en")):
                for slot, element in frame_of(tree, predicate, [], language("en")).elements.items():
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


@pytest.mark.parametrize(
    ("code", "sentence", "clause"),
    [
        ("en", "We/PRON/2/nsubj eat/VERB/0/root together/ADV/2/advmod", "eat + SBJ"),
        ("en", "Go/VERB/0/root right/ADV/3/advmod away/ADV/1/advmod", "go + SBJ"),
        ("es", "llevar/VERB/0/root a/ADP/3/case cabo/NOUN/1/compound", "llevar + SBJ + a:cabo"),
        ("es", "llegar/VERB/0/root a/ADP/1/advmod tiempo/NOUN/2/fixed", "llegar + SBJ + a:tiempo"),
        ("es", "pedir/VERB/0/root prestado/ADJ/1/obj", "pedir + SBJ + PRED:prestado"),
        (
            "es",
            "se=él/PRON/2/expl:pass poner/VERB/0/root ropa/NOUN/2/obj",
            "poner + SBJ + REFL + OBJ:ropa",
        ),
        (
            "es",
            "estar/AUX/2/cop listo/ADJ/0/root para/ADP/4/mark ir/VERB/2/acl/VerbForm=Inf",
            "estar + SBJ + PRED:listo + XCOMP.para",
        ),
    ],
)
def test_what_a_whole_translation_needs(code, sentence, clause):
    assert clauses_of(sentence, code)[0] == clause
