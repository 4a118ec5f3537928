"""How a clause is worded, beyond its slots. Citation forms are learnt from this."""

from verblattice.clauses.frame import Frame
from verblattice.records.batch import OTHER_DETERMINER, POSSESSIVE, Noun, Span

_DETERMINING = frozenset(("det", "nummod"))


def is_negated(frame: Frame) -> bool:
    tree, negations = frame.tree, frame.language.negations
    if tree.feature(frame.verb, "Polarity") == "Neg":
        return True
    if negations.isdisjoint(tree.lemmas):
        return False
    # *makes no sense*
    objects = (
        w for slot, e in frame.elements.items() if slot == "OBJ" and (w := e.word) is not None
    )
    heads = {frame.top, frame.verb, *objects}
    return any(tree.lemmas[child] in negations for head in heads for child in tree.children[head])


def noun_of(frame: Frame, word: int, spans: list[Span]) -> Noun:
    tree = frame.tree
    number = tree.feature(word, "Number")
    is_plural = number == "Plur" if number else tree.forms[word].lower() != tree.lemmas[word]
    is_plain = frame.top in (word, tree.heads[word]) and not frame.is_passive
    noun = Noun(is_plural, is_plain)
    for child in tree.children[word]:
        lemma = tree.lemmas[child]
        if tree.subtypes[child] == "poss" and child < word:
            noun.determiner, noun.span = POSSESSIVE, spans[child]
        elif tree.relations[child] in _DETERMINING:
            is_article = lemma in frame.language.articles and not tree.feature(child, "Poss")
            kind = POSSESSIVE if tree.feature(child, "Poss") else OTHER_DETERMINER
            noun.determiner, noun.span = lemma if is_article else kind, spans[child]
    return noun
