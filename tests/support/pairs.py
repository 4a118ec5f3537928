"""Aligned sentence pairs to test with."""

import random

VERBS = {"pick": ["recoger", "coger"], "wake": ["despertar"], "give": ["rendir", "dejar", "ceder"]}


def side(*words):
    names = "form", "lemma", "upos", "xpos", "head", "deprel"
    return {"tokens": [dict(zip(names, word, strict=False)) for word in words]}


def random_pairs(seed, number):
    """Records, each with its (verb, particle, sentence, language, target, translation)."""
    chance, pairs = random.Random(seed), []
    for _ in range(number):
        verb, particle = chance.choice(list(VERBS)), chance.choice(["up", "up", "out"])
        noun, code = f"thing{chance.randrange(25)}", chance.choice(["es", "es", "pt"])
        translation, links = chance.choice(VERBS[verb]), chance.choice(["0-0 1-1", "2-0", "1-1"])
        source = side(
            (verb, verb, "VERB", "VB", 0, "root"),
            (noun, noun, "NOUN", "NN", 1, "obj"),
            (particle, particle, "ADP", "RP", 1, "compound:prt"),
        )
        target = side((translation, translation, "VERB"), ("algo", "algo", "PRON"))
        record = {"source": source, "target": target, "links": links, "target_language": code}
        linked = translation if links != "1-1" else None
        pairs.append((record, (verb, particle, noun, code, translation, linked)))
    return pairs


def recount(facts):
    """{(verb, particle): (frequency, {(language, lemma): frequency})}, the obvious way."""
    lists = {}
    for vpc in {fact[:2] for fact in facts}:
        own = {fact[2:] for fact in facts if fact[:2] == vpc}
        frequency = sum(
            max(len({t for n, c, t, _ in own if (n, c) == (noun, code)}) for code in ("es", "pt"))
            for noun in {noun for noun, *_ in own}
        )
        linked = [(code, lemma) for _, code, _, lemma in own if lemma]
        if frequency >= 5 and linked:
            lists[vpc] = frequency, {key: linked.count(key) for key in linked}
    return lists


def as_vpc_lists(records):
    return {
        (r["verb"], r["particle"]): (
            r["frequency"],
            {(t["language"], t["lemma"]): t["frequency"] for t in r["translations"]},
        )
        for r in records
    }
