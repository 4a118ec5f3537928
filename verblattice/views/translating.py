"""Translations of a verb's constructions, in either direction."""

from verblattice.clauses.headwords import without_pronouns
from verblattice.errors import VerblatticeError
from verblattice.languages import language
from verblattice.records import notation
from verblattice.records.answers import Constructions
from verblattice.records.batch import Kind
from verblattice.records.origins import NO_MARK, small_digest
from verblattice.records.profile import language_code
from verblattice.records.published import Translated, ranked
from verblattice.records.runs import Run, are_counted
from verblattice.records.selection import Selection
from verblattice.store import forms, queries
from verblattice.store.store import Store
from verblattice.store.verb_state import VerbKey
from verblattice.translations import pairing
from verblattice.translations.counting import TranslationCounts
from verblattice.views.constructions import as_meant
from verblattice.views.lists import FROM_ALIGNED_TEXT
from verblattice.views.scope import Scope
from verblattice.views.verbs import known_key

ONLY_ANSWERED = "Looking this way, only the uses that answer to a clause of the source are counted."


def translate(
    store: Store,
    verb: str,
    construction: str | None,
    source: str | None,
    selection: Selection,
    limit: int | None,
) -> Constructions[Translated]:
    """Of one construction, or of the verb's list. `source` is the verb's language."""
    thresholds, code = store.about.thresholds, source and language_code(source)
    with store.reading() as cursors:
        scope = Scope(store, cursors, selection)
        if code and code != store.about.profile.language:
            verb, counts = _reversed(scope, code, verb)
            notes = [*queries.caveats(store, Kind.TRANSLATION, None), ONLY_ANSWERED]
        else:
            key = known_key(store, verb)._replace(kind=Kind.TRANSLATION)
            verb, notes = key.verb, list(queries.caveats(store, key.kind, key.verb, if_empty=False))
            if construction is None and (rows := scope.rows(key)):
                return Constructions([one for _, one in ranked(key.kind, verb, rows, limit)], notes)
            counts = scope.counts(TranslationCounts, key)
    if not counts.occurrences:
        lack = f"No aligned clause has {verb!r}. Translations {FROM_ALIGNED_TEXT}"
        return Constructions([], [*notes, lack])
    if construction is None and (rows := counts.rank(thresholds).unpack()):
        return Constructions([one for _, one in ranked(Kind.TRANSLATION, verb, rows, limit)], notes)
    translator = counts.translator(thresholds.stay)
    if construction is None:  # The verb is too rare to have a list.
        wanted = list(translator.frames(1))
    else:
        wanted = [
            translator.clauses.subject()
            | as_meant(verb, construction, translator.clauses, store.language)
        ]
    found = [translator.translated(s, its) for s in wanted if len(its := translator.holders(s))]
    if not found:
        spelling = notation.spell(verb, wanted[0])
        notes.append(f"No aligned clause is {spelling}. Give the verb alone, to see what there is.")
    elif not any(one.translations for one in found):
        notes.append("No clause of a translation is linked to it.")
    return Constructions(sorted(found, key=lambda one: (-one.frequency, str(one)))[:limit], notes)


def _reversed(scope: Scope, code: str, typed: str) -> tuple[str, TranslationCounts]:
    """The verb's pairings, with their sides swapped."""
    lowered = " ".join(queries.key_of(scope.store, Kind.PVCC, typed).verb.lower().split())
    its_language = language(code)
    bare = " ".join(word for word in lowered.split() if word not in its_language.reflexives)
    shards = range(scope.store.about.profile.shard_count)
    for verb in (lowered, bare, without_pronouns(bare, its_language)):
        form = pairing.foreign_form(code, verb)
        keys = [
            VerbKey(n, Kind.TRANSLATION, v)
            for n in shards
            for v in forms.headwords(scope.cursors, n, form)
        ]
        counts = TranslationCounts()
        for key in keys:
            counts.merge(_swapped(scope.log(key), code, verb))
        if counts.occurrences:
            return verb, counts
    raise VerblatticeError(
        f"no translation into {code} has the verb {typed!r}. "
        "Check the language, and give the verb's dictionary form"
    )


def _swapped(log: Run, code: str, verb: str) -> Run:
    places, contents, spelt = [], [], verb.encode()
    counted = are_counted(log.rows()).tolist()
    for place, content in enumerate(log.each_content()):
        if counted[place] and spelt in content:
            source, target = pairing.decode_sides((found := pairing.decode_pairing(content)).sides)
            if target.language == code and target.clause and target.clause.verb == verb:
                places.append(place)
                contents.append(pairing.packed(target, source, found.use))
    origins = log.rows()[places]
    origins["mark"] = NO_MARK
    origins["piece"] = 0
    origins["analysis"] = list(map(small_digest, contents))
    return Run(origins.tobytes(), b"".join(contents))
