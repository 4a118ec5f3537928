"""Verb-particle constructions."""

import random
from pathlib import Path

import msgspec
import pytest

from tests.support.data import write
from tests.support.pairs import as_vpc_lists, random_pairs, recount
from tests.support.programs import cli, eventually, records
from tests.support.trees import conllu
from verblattice import Corpus, VerblatticeError
from verblattice.formats import treetagger

pytestmark = pytest.mark.filterwarnings("ignore:The published list")

ODD = Path(__file__).parent / "data" / "odd-files"
PICK = "pick/VERB/0/root/_/VB it/PRON/1/obj/_/PRP up/ADP/1/compound:prt/_/RP now/ADV/1/advmod/_/RB"
RECOGE = "recógelo=recoger/VERB/0/root ya/ADV/1/advmod"


@pytest.fixture
def aligned(store, tmp_path):
    def ingest(source, target, links, code="es", language="en", name=""):
        paths = [
            tmp_path / f"{part}{name}" for part in ("source", f"target-{code}", f"links-{code}")
        ]
        for path, text in zip(paths, (source, target, "\n".join(links) + "\n"), strict=True):
            path.write_text(text)
        options = {"target": paths[1], "links": paths[2], "target_language": code}
        return Corpus(store).ingest(paths[0], language=language, **options)

    return ingest


def found(store, **options):
    vpcs = Corpus(store).vpcs(**{"min_frequency": 1} | options)
    return {str(v): (v.frequency, {t.lemma: t.frequency for t in v.translations}) for v in vpcs}


def test_the_papers_filter_threshold_and_grouping(store, tmp_path):
    (tmp_path / "in").write_text(
        "10900 come/VV/come on/RP/on /// vamos/VLfin/ir\n"
        "7 Come/VV/come on/RP/on /// Vamos/VLfin/ir\n"
        "5 coming/VVG/come on/RP/on /// viene/VLfin/venir\n"
        "4 came/VVD/come on/RP/on /// vino/VLfin/venir\n"
        "900 've/VHP/have got/VVN/get /// tengo/VLfin/tener\n"
        "50 based/VVN/base on/IN/on /// basado/VLadj/basar\n"
        "50 come/VV/come on/RP/on /// ánimo/NC/ánimo\n"
        "3 beam/VV/beam up/RP/up /// sube/VLfin/subir\n"
        "3 beamed/VVD/beam up/RP/up /// subió/VLfin/subir\n"
        + "give/VV/give up/RP/up /// deja/VLfin/dejar\n"
        * 5
    )
    Corpus(store).ingest(tmp_path / "in", language="en")
    assert found(store, method="paper", min_frequency=5) == {
        "come on": (10912, {"ir": 10907, "venir": 5}),
        "give up": (5, {"dejar": 5}),
    }
    grouped = found(store, group_first=True, min_frequency=5)
    assert (grouped["come on"][1]["venir"], grouped["beam up"]) == (9, (6, {"subir": 6}))


def test_the_paper_wants_both_words_adjacent_and_in_one_alignment(store, aligned):
    joined = "pick/VERB/0/root/_/VB up/ADP/1/compound:prt/_/RP"
    aligned(conllu(PICK, joined, joined), conllu(RECOGE) * 3, ["0-0 2-0", "0-0 1-0", "0-0 1-1"])
    assert found(store, method="paper") == {"pick up": (1, {"recoger": 1})}


@pytest.mark.parametrize("links", ["0-0", "2-0", "0-0 2-0 3-1"])
def test_a_separated_particle_and_a_link_from_either_word(store, aligned, links):
    aligned(conllu(PICK), conllu(RECOGE), [links])
    assert found(store) == {"pick up": (1, {"recoger": 1})}
    assert Corpus(store).verbs() == {}
    (translation,) = Corpus(store).vpcs(min_frequency=1)[0].translations
    assert (translation.share, translation.example.target) == (1, "recógelo ya")


def test_a_repeated_pair_counts_once_and_the_tree_unmasks_a_preposition(store, aligned):
    bowl = "bowl/VERB/0/root/_/VB off/ADP/1/compound:prt/_/RP"
    base = "based=base/VERB/0/root/_/VBN on/ADP/1/obl/_/RP"
    aligned(conllu(bowl, base) * 11, conllu(RECOGE) * 22, ["0-0 1-0"] * 22)
    assert found(store, method="paper", min_frequency=5).keys() == {"bowl off", "base on"}
    assert found(store) == {"bowl off": (1, {"recoger": 1})}


def test_a_second_language_joins_the_entry_and_counts_nothing_twice(store, aligned):
    aligned(conllu(PICK), conllu(RECOGE), ["0-0"])
    german = conllu("heb=heben/VERB/0/root es/PRON/1/obj auf/ADP/1/compound:prt")
    assert aligned(conllu(PICK), german, ["0-0 2-2"], "de").taken["alignments"] == 1
    assert aligned(conllu(PICK), german, ["0-0 2-2"], "de", name="copy").repeats
    assert found(store) == {"pick up": (1, {"recoger": 1, "aufheben": 1})}


def test_german_as_the_source(store, aligned):
    source = conllu("hebt=aufheben/VERB/0/root es/PRON/1/obj auf/ADP/1/compound:prt")
    aligned(source, conllu(RECOGE), ["0-0"], language="de")
    assert found(store) == {"aufheben": (1, {"recoger": 1})}


@pytest.mark.parametrize(
    ("start", "end"), [("<s>\n", "</s>\n"), ("", "\n"), ("", "")], ids=["tags", "blanks", "stops"]
)
def test_treetagger(store, aligned, start, end):
    def file(*sentences):
        return "".join(
            start + s.replace(" ", "\n").replace("/", "\t") + "\n" + end for s in sentences
        )

    source = file("Hi/UH/hi ./SENT/.", "Pick/VV/pick it/PP/it up/RP/up ./SENT/.")
    aligned(
        source, file("Hola/ITJN/hola ./FS/.", "Recoge/VLfin/recoger ./FS/."), ["0-0", "2-0 3-1"]
    )
    assert found(store) == {"pick up": (1, {"recoger": 1})}


def test_a_line_without_a_tag():
    text = (ODD / "line-without-tag.tt").read_text()
    (sentence,) = map(treetagger.read_sentence, treetagger.sentence_texts(text.split("\n"), text))
    assert sentence.lemmas == ["goat", "eat", "<lots>", "of", "hay", "snarfles", "."]


def test_an_empty_side_keeps_the_files_in_step(store, aligned):
    source = conllu(PICK) + "# text =\n\n" + conllu(PICK.replace("pick", "give"))
    target = conllu(
        RECOGE, "hola/INTJ/0/root", "deja=dejar/VERB/0/root lo/PRON/1/obj ya/ADV/1/advmod"
    )
    assert not aligned(
        source, target, ["0-0", "", *(ODD / "empty-side.align").read_text().split("\n")[2:3]]
    ).refused
    assert found(store) == {"pick up": (1, {"recoger": 1}), "give up": (1, {"dejar": 1})}


def test_only_ascii_spaces_part_words(store, aligned):
    target = conllu("A_B/PROPN/3/nsubj 10~000/NUM/3/obj recoge=recoger/VERB/0/root")
    aligned(conllu(PICK), target.replace("A_B", "A B").replace("~", "\u00a0"), ["0-3"])
    assert found(store) == {"pick up": (1, {"recoger": 1})}


@pytest.mark.parametrize(
    ("targets", "links", "cause"),
    [
        (3, ["0-0"] * 4, "differ in length.* 4 sentences.* 3, "),
        (4, ["0-0"] * 3, "differ in length.* 3 lines"),
        (4, ["1-1 4-2"] * 4, "1-based"),
        (4, ["0-0 1-3"] * 4, "reversed"),
        (4, ["0-0", "0-0 9-9", "0-0", "7-0"], "out of step by line 2.*past a sentence's end"),
    ],
)
def test_files_that_do_not_fit_are_never_counted(store, aligned, targets, links, cause):
    with pytest.raises(VerblatticeError, match=cause):
        aligned(conllu(PICK) * 4, conllu(RECOGE) * targets, links)
    assert found(store) == {}


def test_one_bad_link_costs_its_pair(aligned):
    with pytest.warns(UserWarning, match="links-es:2: a link is past the end of the target"):
        summary = aligned(conllu(PICK) * 3, conllu(RECOGE) * 3, ["0-0", "0-7", "0-0"])
    assert (summary.taken["alignments"], summary.refused["links"]) == (2, 1)


@pytest.mark.parametrize("seed", range(3))
def test_any_order_gives_a_simple_recount(tmp_path, seed):
    pairs, outcomes = random_pairs(seed, 1500), []
    for order in ("a", "b"):
        random.Random(order).shuffle(pairs)
        corpus = Corpus(tmp_path / order)
        for start, end in ((0, 10), (10, 1000), (1000, 1003), (1003, 1500)):
            part = write(tmp_path / f"{order}{start}", [record for record, _ in pairs[start:end]])
            corpus.ingest(part, language="en")
            facts = [fact for _, fact in pairs[:end]]
            assert as_vpc_lists(msgspec.to_builtins(corpus.vpcs())) == recount(facts)
        outcomes.append(corpus.vpcs())
    assert outcomes[0] == outcomes[1]


def test_known_marks_what_a_dictionary_lacks(store, tmp_path):
    Corpus(store).ingest(
        write(tmp_path / "in", [r for r, _ in random_pairs(1, 300)]), language="en"
    )
    (tmp_path / "known").write_text("\ufeffpick\tup\tsource\r\nWake up\r\ngive;out\r\n")
    marked = records("vpc", "--store", store, "--known", tmp_path / "known")
    assert {f"{r['verb']} {r['particle']}" for r in marked if r["known"]} == {
        "pick up",
        "wake up",
        "give out",
    }
    assert "NEW" in cli("vpc", "pick", "--store", store, "--known", tmp_path / "known").stdout


@pytest.mark.slow
def test_through_kafka_with_a_kill(cluster, tmp_path):
    pairs = [record for record, _ in random_pairs(9, 1200)]
    Corpus(tmp_path / "direct").ingest(write(tmp_path / "all", pairs), language="en")
    daemon = cluster.daemon("--language", "en").ready()
    cluster.send("alignments", pairs[:600])
    eventually(lambda: daemon.metric("constructions_added_total", kind="vpc"))
    daemon.kill()
    cli("send", write(tmp_path / "rest", pairs[600:]), *cluster.options)
    cluster.daemon()
    expected = sorted(records("vpc", "--all", "--store", tmp_path / "direct"), key=repr)
    eventually(lambda: sorted(cluster.view("vpc.entries"), key=repr) == expected)
    lists = records("subscribe", "--once", "--kind", "vpc", *cluster.options)
    assert sorted((vpc for update in lists for vpc in update["top"]), key=repr) == expected
