"""Universal part-of-speech tags, for taggers that give only their own."""

import re

from verblattice.errors import RecordError
from verblattice.records.memo import remembered

UPOS = frozenset(
    "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split()
)
PARTICLE_TAGS = frozenset(("RP", "PTKVZ", "AVP"))
UNKNOWN = "X"

# For the Penn, CLAWS5 and STTS tags, and TreeTagger's English and Spanish ones.
# The first pattern that fits decides.
_UNIVERSAL = {
    r"V[EHMS](adj|fin|ger|inf)|V[AM](FIN|INF|IMP|PP)|MD|VM0": "AUX",
    r"V.*": "VERB",
    r"RP|AVP|PTK.*|TO0?|POS": "PART",
    r"NP[S0]?|NNPS?|NE": "PROPN",
    r"NN[S012]?|NC": "NOUN",
    r"JJ.?|ADJ.?|AJ.": "ADJ",
    r"RB.?|WRB|ADV|AV0|PR?O?AV": "ADV",
    r"PR?P\$?|WP\$?|WDT|EX|PNP|P(PER|RF|DS|IS|RELS|WS)": "PRON",
    r"IN|APP(R|RART|O)|PREP": "ADP",
    r"P?DT|ART|AT0": "DET",
    r"CD|CARD|CRD": "NUM",
    r"SENT|FS|CM|COLON|SEMICOLON|QT|[LR]P|DASH|DOTS|PU[NLQR]|-[LR]RB-|\W+": "PUNCT",
}


@remembered(1024)
def universal(tag: str) -> str:
    found = (upos for pattern, upos in _UNIVERSAL.items() if re.fullmatch(pattern, tag))
    return next(found, UNKNOWN)


def universal_tags(upos: list[str], xpos: list[str]) -> list[str]:
    """Those that a sentence has, or else those that its own tags stand for."""
    if not UPOS.isdisjoint(upos) or {"SPACE", "CONJ"}.issuperset(upos):
        return upos
    for column in (xpos, upos):
        derived = list(map(universal, column))
        if 2 * derived.count(UNKNOWN) <= len(derived):
            return derived
    found = next((tag for tag in (*upos, *xpos) if tag != "_"), "_")
    raise RecordError(
        "labels", f"its words have no universal, Penn or STTS tags (found {found[:20]!r})"
    )
