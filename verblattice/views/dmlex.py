"""Entries in the JSON form of DMLex 1.0, OASIS's standard for exchanging dictionaries.

A construction is a sense. Its `indicator` is its citation form, and its figures are definitions,
each of a type that the resource declares.
"""

from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from verblattice.records.entry import Citation, Construction, Entry
from verblattice.records.published import Vpc
from verblattice.views import summaries

Node = dict[str, Any]

UNDETERMINED = "und"
"""The schema wants a language of translations, even where there are none."""
DEFINITION_TYPES = {
    "notation": "The construction's slots and fillers",
    "frequency": "Its uses in the corpus",
    "documents": "The documents that hold them",
    "logDice": "Between the verb and the construction's rarest element",
    "usage": "Its usual article and number, and its passives and negations",
    "fillers": "The typical ones of each free slot, with their frequencies",
    "variants": "Other citation forms",
}
WEAK = "weak"


def resource(entries: Iterable[Entry], language: str | None) -> Iterator[bytes]:
    """In parts, as it may be large."""
    head = {
        "langCode": language or UNDETERMINED,
        "partOfSpeechTags": [{"tag": "verb"}],
        "labelTags": [{"tag": WEAK, "description": "The corpus gives little evidence for it"}],
        "definitionTypeTags": [{"tag": t, "description": d} for t, d in DEFINITION_TYPES.items()],
    }
    yield msgspec.json.encode(head)[:-1] + b',"entries":['
    languages = set[str]()
    for number, entry in enumerate(entries):
        senses = [*map(_sense, entry.constructions), *map(_particle_sense, entry.vpcs)]
        languages.update(
            t["langCode"] for sense in senses for t in sense.get("headwordTranslations", ())
        )
        node = {"headword": entry.verb, "partsOfSpeech": ["verb"], "senses": senses}
        yield (b",\n" if number else b"\n") + msgspec.json.encode(node)
    yield b'\n],"translationLanguages":%s}\n' % msgspec.json.encode(
        sorted(languages) or [UNDETERMINED]
    )


def _sense(construction: Construction) -> Node:
    definitions = _definitions(
        notation=construction.spelling,
        frequency=construction.frequency,
        documents=construction.documents,
        logDice=construction.log_dice,
        usage=summaries.usage(construction),
        fillers=summaries.fillers(construction),
        variants="; ".join(construction.variants),
    )
    return {
        "indicator": construction.citation,
        "labels": [WEAK] if construction.is_weak else [],
        "definitions": definitions,
        "examples": list(map(_example, construction.examples)),
    }


def _particle_sense(vpc: Vpc) -> Node:
    examples = [
        {
            "text": one.example.source,
            "exampleTranslations": [{"langCode": one.language, "text": one.example.target}],
        }
        for one in vpc.translations
        if one.example
    ]
    return {
        "indicator": str(vpc),
        "definitions": _definitions(frequency=vpc.frequency),
        "headwordTranslations": [
            {"langCode": t.language, "text": t.lemma} for t in vpc.translations
        ],
        "examples": examples,
    }


def _definitions(**texts: object) -> list[Node]:
    return [{"definitionType": tag, "text": str(text)} for tag, text in texts.items() if text != ""]


def _example(example: Citation) -> Node:
    markers = [{"startIndex": start, "endIndex": end} for start, end in example.marks]
    source = {"sourceElaboration": name} if (name := example.source or example.document) else {}
    return {"text": example.text, "headwordMarkers": markers} | source
