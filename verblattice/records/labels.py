"""The tags and relations that are understood."""

from verblattice.errors import RecordError
from verblattice.records.memo import remembered

UPOS = frozenset(
    "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split()
)
UD = frozenset(
    """acl advcl advmod amod appos aux case cc ccomp clf compound conj cop csubj dep det discourse
    dislocated expl fixed flat goeswith iobj list mark nmod nsubj nummod obj obl orphan parataxis
    punct reparandum root vocative xcomp""".split()
)
# spaCy's English labels, and those of UD's first version, that have a counterpart in UD.
RENAMED = {
    "acomp": "xcomp",
    "attr": "xcomp",
    "auxpass": "aux:pass",
    "csubjpass": "csubj:pass",
    "dobj": "obj",
    "foreign": "flat",
    "intj": "discourse",
    "meta": "dep",
    "mwe": "fixed",
    "name": "flat",
    "neg": "advmod",
    "npadvmod": "obl:unmarked",
    "nsubjpass": "nsubj:pass",
    "oprd": "xcomp",
    "poss": "nmod:poss",
    "preconj": "cc:preconj",
    "predet": "det:predet",
    "prt": "compound:prt",
    "quantmod": "advmod",
    "relcl": "acl:relcl",
    "remnant": "orphan",
}
# spaCy makes the adposition the head, so these need the tree itself changed.
ADPOSITIONAL = frozenset(("prep", "agent", "dative", "pobj", "pcomp"))

_KNOWN = UD | RENAMED.keys() | ADPOSITIONAL
_OTHER_SCHEMES = {
    "spaCy's German (TIGER) labels": {"sb", "oa", "nk", "mo", "svp", "oc", "da", "pd"},
    "Surface-syntactic UD (SUD)": {"subj", "comp", "mod", "udep"},
    "Stanford dependencies": {"nn", "num", "rcmod", "partmod", "infmod", "possessive", "tmod"},
}


def check_tags(upos: list[str]) -> None:
    if UPOS.isdisjoint(upos) and not {"SPACE", "CONJ"}.issuperset(upos):
        raise RecordError(
            "labels", f"its words have no universal POS tags (found {upos[0][:20]!r})"
        )


def check_relations(relations: list[str]) -> None:
    if any(map(_unknown_base, relations)):
        unknown = set(filter(None, map(_unknown_base, relations)))
        if unknown == {"_"}:
            raise RecordError("trees", "a word has a head but no dependency label")
        scheme = next((name for name, own in _OTHER_SCHEMES.items() if own & unknown), None)
        raise RecordError(
            "labels",
            f"its label scheme is {scheme or 'unknown'} ({', '.join(sorted(unknown)[:5])[:80]}); "
            "only Universal Dependencies and spaCy's English labels are understood",
        )


@remembered(1024)
def _unknown_base(relation: str) -> str | None:
    base = relation.partition(":")[0].lower()
    return None if base in _KNOWN else base or "_"
