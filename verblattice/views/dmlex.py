"""Entries in the JSON form of DMLex 1.0, OASIS's standard for exchanging dictionaries.

A construction is a sense. Its `indicator` is its citation form, and its figures are definitions,
each of a type that the resource declares.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import msgspec

from verblattice.records.batch import Span
from verblattice.records.entry import Citation, Construction, Entry
from verblattice.records.published import Equivalent, Translated, Translation, Vpc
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
WEAK, FIXED = "weak", "fixed"


def resource(entries: Iterable[Entry], language: str | None) -> Iterator[bytes]:
    """In parts, as it may be large."""
    head = {
        "langCode": language or UNDETERMINED,
        "partOfSpeechTags": [{"tag": "verb"}],
        "labelTags": [
            {"tag": WEAK, "description": "The corpus gives little evidence for it"},
            {"tag": FIXED, "description": "A fixed expression"},
        ],
        "definitionTypeTags": [{"tag": t, "description": d} for t, d in DEFINITION_TYPES.items()],
    }
    yield msgspec.json.encode(head)[:-1] + b',"entries":['
    languages = set[str]()
    for number, entry in enumerate(entries):
        aligned: list[Translated | Vpc] = [*entry.translated, *entry.vpcs]
        senses = [
            *map(_sense, entry.constructions),
            *map(_aligned_sense, aligned),
        ]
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
    found = _translations(construction.translations)
    return found | {
        "indicator": construction.citation,
        "labels": [WEAK] * construction.is_weak + [FIXED] * construction.is_fixed,
        "definitions": definitions,
        "examples": [*map(_example, construction.examples), *found["examples"]],
    }


def _aligned_sense(one: Translated | Vpc) -> Node:
    found = _translations(one.translations)
    definitions = _definitions(notation=one, frequency=one.frequency)
    return {"indicator": getattr(one, "citation", str(one)), "definitions": definitions} | found


def _translations(found: Sequence[Translation | Equivalent]) -> Node:
    examples = [
        {
            "text": pair.source,
            "headwordMarkers": _markers(pair.source_marks),
            "exampleTranslations": [
                {
                    "langCode": one.language,
                    "text": pair.target,
                    "headwordMarkers": _markers(pair.target_marks),
                }
            ],
        }
        for one in found
        if (pair := one.example) and pair.source and pair.target
    ]
    texts = dict.fromkeys((one.language, str(one)) for one in found)
    return {
        "headwordTranslations": [{"langCode": c, "text": text} for c, text in texts],
        "examples": examples,
    }


def _markers(marks: list[Span]) -> list[Node]:
    return [{"startIndex": start, "endIndex": end} for start, end in marks]


def _definitions(**texts: object) -> list[Node]:
    return [{"definitionType": tag, "text": str(text)} for tag, text in texts.items() if text != ""]


def _example(example: Citation) -> Node:
    source = {"sourceElaboration": name} if (name := example.source or example.document) else {}
    return {"text": example.text, "headwordMarkers": _markers(example.marks)} | source
