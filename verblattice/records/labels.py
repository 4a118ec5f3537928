"""The dependency labels that are understood."""

from verblattice.errors import RecordError
from verblattice.records.memo import remembered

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
# spaCy's English trees make the adposition the head, so these need the tree itself changed.
ADPOSITIONAL = frozenset(("prep", "agent", "dative", "pobj", "pcomp"))
# spaCy's German labels are those of the TIGER treebank.
TIGER = frozenset(
    """ac adc ag ams app avc cd cj cm cp cvc da dm ep ju mnr mo ng nk nmc oa oa2 oc og op par pd pg
    ph pm pnc rc re rs sb sbp sp svp uc vo""".split()
)
PLACEHOLDERS = frozenset(("", "_", "<PAD>", "<UNK>", "<EMPTY>"))
"""What a parser writes where it has no label."""

_KNOWN = UD | RENAMED.keys() | ADPOSITIONAL | TIGER
_OTHER_SCHEMES = {
    "Surface-syntactic UD (SUD)": {"comp", "udep", "mod"},
    "ParZu's": {"obja", "objd", "objc", "objp", "avz", "gmod", "pn"},
    "Stanford dependencies": {"nn", "num", "rcmod", "partmod", "infmod", "possessive", "tmod"},
}


def is_label(written: str) -> bool:
    return written not in PLACEHOLDERS and _unknown_base(written) is None


def check_relations(relations: list[str]) -> None:
    if any(map(_unknown_base, relations)):
        unknown = set(filter(None, map(_unknown_base, relations)))
        scheme = next((name for name, own in _OTHER_SCHEMES.items() if own & unknown), None)
        raise RecordError(
            "labels",
            f"its label scheme is {scheme or 'unknown'} ({', '.join(sorted(unknown)[:5])[:80]}); "
            "only Universal Dependencies and spaCy's English and German labels are understood",
        )


@remembered(1024)
def _unknown_base(relation: str) -> str | None:
    base = relation.partition(":")[0].lower()
    return None if base in _KNOWN or relation.strip() in PLACEHOLDERS else base or relation
