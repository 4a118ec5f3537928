"""Citation forms, usage and examples, learnt from a construction's own uses."""

import pytest

from tests.support.trees import conllu
from verblattice import Corpus, VerblatticeError

SUBJECT = "They/PRON/2/nsubj "
TAKE = SUBJECT + "took=take/VERB/0/root "
GET_UP = SUBJECT + "got=get/VERB/0/root "


def corpus_of(store, tmp_path, language, *uses):
    """Each use comes in several sentences, beside many of other verbs."""
    filler = "x/PRON/2/nsubj v{}/VERB/0/root"
    sentences = [filler.format(n % 9) for n in range(150)]
    sentences += [sentence for sentence, number in uses for _ in range(number)]
    numbered = (
        f"{s} {'abcdefghijklmnop'[n % 16] * (1 + n // 16)}/INTJ/2/discourse"
        for n, s in enumerate(sentences)
    )
    (tmp_path / "text").write_text(conllu(*numbered))
    Corpus(store).ingest(tmp_path / "text", language=language, anyway=True)
    return Corpus(store)


def cited(corpus, verb):
    return {line.citation: line for line in corpus.entry(verb).constructions}


CASES = {
    "take a look at sth": ("en", TAKE + "a/DET/4/det look/NOUN/2/obj at/ADP/6/case it/PRON/4/nmod"),
    "make sense": ("en", SUBJECT + "made=make/VERB/0/root sense/NOUN/2/obj"),
    "have no idea": ("en", SUBJECT + "had=have/VERB/0/root no/DET/4/det idea/NOUN/2/obj"),
    "lose one's temper": (
        "en",
        SUBJECT + "lost=lose/VERB/0/root their/PRON/4/nmod:poss temper/NOUN/2/obj",
    ),
    "catch one's eye": (
        "en",
        SUBJECT + "catch/VERB/0/root Ann/PROPN/5/nmod:poss 's/PART/3/case eye/NOUN/2/obj",
    ),
    "ask questions": (
        "en",
        SUBJECT + "ask/VERB/0/root two/NUM/4/nummod questions=question/NOUN/2/obj",
    ),
    "go the extra mile": (
        "en",
        SUBJECT + "go/VERB/0/root the/DET/5/det extra/ADJ/5/amod mile/NOUN/2/obj",
    ),
    "call sb back": ("en", SUBJECT + "call/VERB/0/root him=he/PRON/2/obj back/ADP/2/compound:prt"),
    "insist on doing sth": (
        "en",
        SUBJECT + "insist/VERB/0/root on/SCONJ/4/mark yawning=yawn/VERB/2/advcl/VerbForm=Ger",
    ),
    "want to do sth": (
        "en",
        SUBJECT + "want/VERB/0/root to/PART/4/mark yawn/VERB/2/xcomp/VerbForm=Inf",
    ),
    "sich freuen auf": (
        "de",
        "Er/PRON/2/nsubj freut=freuen/VERB/0/root sich=er/PRON/2/obj/Reflex=Yes "
        "auf/ADP/5/case sie/PRON/2/obl",
    ),
    "eine Rolle spielen": (
        "de",
        "Er/PRON/2/nsubj spielt=spielen/VERB/0/root eine=ein/DET/4/det Rolle/NOUN/2/obj",
    ),
    "darse cuenta de": (
        "es",
        "Se=él/PRON/2/iobj/Reflex=Yes dio=dar/VERB/0/root cuenta/NOUN/2/obj "
        "de/ADP/5/case eso/PRON/3/nmod",
    ),
    "s'occuper de": (
        "fr",
        "s'=se/PRON/2/expl:pv occupe=occuper/VERB/0/root de/ADP/4/case lui/PRON/2/obl:arg",
    ),
}


@pytest.mark.parametrize("citation", CASES)
def test_a_citation_form(store, tmp_path, citation):
    language, sentence = CASES[citation]
    corpus = corpus_of(store, tmp_path, language, (sentence, 6))
    verb = next(verb for verb, size in corpus.verbs().items() if size == 6 and verb != "yawn")
    assert list(cited(corpus, verb)) == [citation]


def test_a_line_splits_where_its_uses_do(store, tmp_path):
    place_of = TAKE + "the/DET/4/det place/NOUN/2/obj of/ADP/6/case it/PRON/4/nmod"
    corpus = corpus_of(store, tmp_path, "en", (TAKE + "place/NOUN/2/obj", 30), (place_of, 3))
    lines = cited(corpus, "take")
    assert set(lines) == {"take place", "take the place of sth"}
    assert (lines["take place"].frequency, lines["take place"].plain) == (33, 30)
    assert all(" of " not in example.text for example in lines["take place"].examples)


def test_the_usual_wording_comes_before_an_example_that_reads_better(store, tmp_path):
    clumsy = "they/PRON/2/nsubj took=take/VERB/0/root place/NOUN/2/obj"
    uses = (clumsy + " (/PUNCT/2/punct", 9), (TAKE + "the/DET/4/det place/NOUN/2/obj", 2)
    examples = cited(corpus_of(store, tmp_path, "en", *uses), "take")["take place"].examples
    assert ["took place" in example.text for example in examples] == [True] * 3


def test_usage_and_who_or_what(store, tmp_path):
    pay = SUBJECT + "pay/VERB/0/root {}attention/NOUN/2/obj to/ADP/{}/case {}/PRON/2/obl"
    uses = [
        (pay.format("", 5, "it"), 5),
        (pay.format("", 5, "him=he"), 3),
        (pay.format("no/DET/4/det ", 6, "it"), 2),
    ]
    usage = cited(corpus_of(store, tmp_path, "en", *uses), "pay")["pay attention to sb/sth"].usage
    noun = usage.nouns["OBJ"]
    assert (usage.sample, usage.negated, usage.passive) == (10, 0.2, 0)
    assert (noun.article, noun.article_share, noun.plural) == ("", 0.8, 0)


def test_an_intransitive_line_has_no_transitive_example(store, tmp_path):
    hackles = GET_UP + "hackles=hackle/NOUN/2/obj up/ADP/2/compound:prt"
    corpus = corpus_of(store, tmp_path, "en", (GET_UP + "up/ADP/2/compound:prt", 4), (hackles, 20))
    examples = cited(corpus, "got up")["get up"].examples
    assert len(examples) == 3
    assert not any("hackles" in example.text for example in examples)


@pytest.mark.parametrize(
    ("language", "sentence", "typed", "verb"),
    [
        (
            "en",
            TAKE + "off/ADP/2/compound:prt",
            ["Take  Off", "took off", "to take off"],
            "take off",
        ),
        ("en", TAKE, ["TAKE", "took", " Took "], "take"),
        (
            "de",
            "Er/PRON/2/nsubj nimmt=nehmen/VERB/0/root teil/ADP/2/compound:prt",
            ["nimmt teil", "teil nehmen", "nehmen teil", "Teilnehmen"],
            "teilnehmen",
        ),
        ("es", "Se=él/PRON/2/iobj dio=dar/VERB/0/root", ["darse", "dio"], "dar"),
        ("hu", "Ő/PRON/2/nsubj kerül/VERB/0/root", ["kerul"], "kerül"),
    ],
)
def test_a_verb_as_people_type_it(store, tmp_path, language, sentence, typed, verb):
    corpus = corpus_of(store, tmp_path, language, (sentence, 3))
    for spelling in typed:
        assert corpus.entry(spelling).verb == corpus.explain(spelling, "SBJ").verb == verb
        assert len(corpus.lines(spelling)) == 3


def test_a_form_that_the_corpus_lacks_is_near_to_one_that_it_has(store, tmp_path):
    corpus = corpus_of(store, tmp_path, "de", ("Sie/PRON/2/nsubj nahmen=nehmen/VERB/0/root", 3))
    with pytest.raises(VerblatticeError, match="Near matches: nehmen"):
        corpus.entry("nahm")
