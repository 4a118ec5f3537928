"""spaCy. Only `default_model` and `how_to_get` are for the main process."""

import re
import shlex
import sys
from functools import cache
from importlib.util import find_spec
from typing import Any

import msgspec

from verblattice.errors import RecordError, VerblatticeError
from verblattice.records.sentence import EMPTY, ROOT, Sentence

_GENRES = dict.fromkeys(
    "ca da de el es fi fr hr it ja ko lt mk nb nl pl pt ro ru sl sv uk".split(), "news"
) | {"en": "web", "zh": "web"}
_PUBLISHED = re.compile(r"[a-z]{2}_(core|dep)_(news|web)_(sm|md|lg|trf)")
_ATTRIBUTES = "ORTH LEMMA POS TAG MORPH DEP HEAD".split()


def default_model(language: str) -> str | None:
    """The smallest that spaCy's makers publish for it."""
    return f"{language}_core_{_GENRES[language]}_sm" if language in _GENRES else None


def how_to_get(model: str) -> list[str]:
    """The commands that install what is missing."""
    python = shlex.quote(sys.executable)
    commands = [] if find_spec("spacy") else [f"{python} -m pip install spacy"]
    if _PUBLISHED.fullmatch(model) and not find_spec(model):
        commands.append(f"{python} -m spacy download {model}")
    return commands


def language_of(model: str) -> str | None:
    code: str = _loaded(model).lang
    return None if code in ("xx", "mul") else code


def parse(model: str, passages: list[str]) -> list[bytes]:
    """For each passage its sentences, packed. A refused one is a string that says why."""
    nlp = _loaded(model)
    texts = (passage.encode(errors="replace").decode() for passage in passages)
    # Without the zone, every new word would stay in the model's memory.
    with nlp.memory_zone():
        return [msgspec.msgpack.encode(_sentences(doc)) for doc in nlp.pipe(texts)]


@cache
def _loaded(model: str) -> Any:
    if commands := how_to_get(model):
        raise VerblatticeError(f"--parser spacy:{model} needs this first: {' && '.join(commands)}")
    import spacy

    try:
        nlp = spacy.load(model, exclude=["ner"])
    except Exception as error:  # A model can fail in any way.
        raise VerblatticeError(
            f"spaCy cannot load {model}: {' '.join(str(error).split())}"
        ) from None
    if not any("token.dep" in nlp.get_pipe_meta(name).assigns for name in nlp.pipe_names):
        raise VerblatticeError(f"the spaCy model {model} has no dependency parser")
    return nlp


def _sentences(doc: Any) -> list[Sentence | str]:
    """One array of all words is several times as fast as asking each."""
    table, found = doc.to_array(_ATTRIBUTES), list[Sentence | str]()
    string = doc.vocab.strings.__getitem__
    columns = [[string(key) or EMPTY for key in keys] for keys in table[:, :-1].T.tolist()]
    offsets = table[:, -1].astype("int64").tolist()
    for span in doc.sents:
        forms, lemmas, upos, xpos, feats, relations = (c[span.start : span.end] for c in columns)
        heads = [
            word + offset if offset else ROOT
            for word, offset in enumerate(offsets[span.start : span.end])
        ]
        sentence = Sentence(forms, lemmas, upos, xpos, feats, heads, relations, span.text, None)
        try:
            found.append(sentence.check())
        except RecordError as error:
            found.append(f"as the parser gave it, {error}")
    return found
