"""Parsed sentences whose clauses are known, and files of them."""

import random
from typing import NamedTuple

from tests.support.trees import conllu

VERBS = ["take", "look", "break", "keep", "make"]
NOUNS = ["ice", "part", "care", "duck", "pond", "treaty", "record", "promise"]


class Said(NamedTuple):
    """*The SUBJECT VERBs OBJECT ADPOSITION OBLIQUE*. Only the `lemma` is not in its words."""

    subject: str
    verb: str
    object: str
    adposition: str
    oblique: str
    lemma: str | None = None

    def clause(self):
        slots = {"SBJ": self.subject, "OBJ": self.object, self.adposition: self.oblique}
        return {"verb": self.lemma or self.verb, "slots": slots}

    def text(self):
        words = (
            f"The/DET/2/det {self.subject}/NOUN/3/nsubj "
            f"{self.verb}s={self.lemma or self.verb}/VERB/0/root "
            f"{self.object}/NOUN/3/obj {self.adposition}/ADP/6/case {self.oblique}/NOUN/3/obl"
        )
        return f"# sent_id = {'-'.join(self[:5])}\n" + conllu(words)


def random_sentences(seed, number):
    """All different."""
    chance, found = random.Random(seed), {}
    while len(found) < number:
        subject, oblique = (f"{word}{int(chance.paretovariate(0.4))}" for word in ("man", "place"))
        parts = (
            chance.choice(VERBS),
            chance.choice(NOUNS[: chance.randint(1, 8)]),
            chance.choice(["in", "of"]),
        )
        found[Said(subject, *parts, oblique)] = None
    return list(found)


def as_text(sentences):
    return "".join(said.text() for said in sentences)


def as_document(name, sentences, **meta):
    comments = [
        f"# newdoc id = {name}",
        *(f"# meta::{key} = {value}" for key, value in meta.items()),
    ]
    return "\n".join(comments) + "\n" + as_text(sentences)


def save(path, *texts):
    path.write_text("".join(text if isinstance(text, str) else as_text(text) for text in texts))
    return path


def clauses_of(*parts):
    """Each sentence's once."""
    return [said.clause() for said in dict.fromkeys(said for part in parts for said in part)]


GERMAN = conllu(
    *(
        " ".join(
            f"{word}/VERB/0/root" if place == 2 else f"{word}/NOUN/3/obl"
            for place, word in enumerate(f"{sentence} {number}".split())
        )
        for number in range(10)
        for sentence in (
            "Der Hund schläft nicht mit der Katze und dem Pferd",
            "Die Frau fährt auch nach Hause weil es schon spät ist",
            "Ein Kind spielt sich auf dem Hof müde aber wir sind noch wach",
        )
    )
)
