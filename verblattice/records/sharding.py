"""What a verb shares with the verbs that fuse a particle to it.

It decides where records are stored, so neither the rule nor its list may ever change. It is the
same for every language, as a corpus can get its first clauses before it gets a language.
"""

ENDING = 4

# German, Dutch, Afrikaans, Hungarian and Persian.
_PARTICLES = frozenset(
    """ab an auf aus bei da dabei dar daran dazu durch ein empor entgegen fern fest fort frei gegen
    gleich gut heim her hin hinter hoch kund leid los mit nach nahe nieder statt teil um unter vor
    wahr weg weh weiter wieder wohl zu zurecht zurück zusammen über
    aan achter af bij binnen buiten deel deur door heen in langs mee na neer om onder oor op over
    plaats rond saam samen tegen terug thuis toe uit vast voor weer
    abba agyon alá be bele benn egybe egyet el ellen elő előre fel fenn félbe félre föl haza helyre
    hozzá hátra ide keresztül ketté ki körül közbe közre közzé le létre meg mellé neki oda rá szembe
    szét tovább tönkre túl utána vissza végbe végig végre át össze újra újjá
    باز بر در فرا فرو وا ور""".split()
)
_LONGEST = max(map(len, _PARTICLES))


def shard_key(word: str) -> str:
    """What is left when all that could be particles is taken off its start.

    In German and Dutch almost any word can be one, so of an infinitive only the end is kept.
    """
    starts = {0}
    for at in range(len(word)):
        if at in starts:
            ends = range(at + 2, min(at + _LONGEST, len(word)) + 1)
            starts.update(end for end in ends if word[at:end] in _PARTICLES)
    base = word[max(starts) :]
    return base[-ENDING:] if base.endswith("n") else base
