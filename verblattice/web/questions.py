"""The API's questions. Each one's declaration is also its route, and its part of the OpenAPI.

Views that load the compiler are imported only when they are asked.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, Literal, NamedTuple

from xxhash import xxh3_64_hexdigest

from verblattice.records import answers
from verblattice.records.answers import Constructions
from verblattice.records.batch import Kind
from verblattice.records.entry import Entry, Explanation
from verblattice.records.published import Pvcc, Translated, Vpc
from verblattice.store import notes, queries, recent_changes, shard_leases
from verblattice.store.store import Store
from verblattice.views import documents, lists, sheets, status, verbs, vpcs
from verblattice.web.parameters import PART, Query

LISTED_VERBS = 40

Lane = Literal["lookup", "verb", "corpus"]
"""How much a question reads: what is stored ready, one verb's clauses, or many verbs'."""
Answering = Callable[[Store, Query], Any]
Sheet = Callable[[Any], tuple[Sequence[sheets.Column], Iterable[Any]]]
"""From an answer to its columns and its rows."""


class Question(NamedTuple):
    answer: Answering
    lane: Lane
    required: tuple[str, ...]
    parameters: tuple[str, ...]
    sheet: Sheet | None


QUESTIONS: dict[str, Question] = {}


def _question(
    lane: Lane, required: str = "", *optional: str, sheet: Sheet | None = None
) -> Callable[[Answering], Answering]:
    def declare(answer: Answering) -> Answering:
        names = (*required.split(), *optional, *["output"] * bool(sheet))
        question = Question(answer, lane, tuple(required.split()), names, sheet)
        QUESTIONS[answer.__name__.strip("_")] = question
        return answer

    return declare


def lane_of(name: str, query: Query) -> Lane:
    is_part = any(any(query.values.get(parameter, ())) for parameter in PART)
    if name == "find" and (is_part or set("+,") & set(query.optional("q") or "")):
        return "corpus"
    return "verb" if is_part and name in ("pvcc", "vpc") else QUESTIONS[name].lane


def _list_sheet(kind: Kind) -> Sheet:
    return lambda found: (sheets.LISTS[kind], found.constructions)


def _doubts(store: Store) -> list[str]:
    return [*filter(None, [shard_leases.caveat(store, range(store.about.profile.shard_count))])]


@_question("lookup", "", "q")
def _verbs(store: Store, query: Query) -> answers.Verbs:
    """The most frequent verbs that start so, or else near matches."""
    start, sizes = (query.optional("q") or "").strip(), verbs.verb_sizes(store)
    meant = filter(None, [start and verbs.headword(store, start, sizes)])
    found = [*dict.fromkeys((*meant, *verbs.commonest(sizes, start, LISTED_VERBS)))]
    sized = (
        answers.VerbSize(v, sizes.get(v, 0)) for v in found or queries.near_matches(store, start)
    )
    return answers.Verbs(list(sized), len(sizes), _doubts(store))


@_question("verb", "q")
def _search(store: Store, query: Query) -> answers.Hits:
    """The verbs, constructions and fillers that a word or a phrase may mean."""
    from verblattice.views.searching import search

    return search(store, query.text("q"))


@_question("verb", "verb", *PART, sheet=lambda found: (sheets.ENTRY, sheets.entry_rows(found)))
def _entry(store: Store, query: Query) -> Entry:
    """A verb's entry."""
    from verblattice.views.entries import entry

    return entry(store, query.text("verb"), query.part())


@_question("verb", "verb construction", *PART)
def _explain(store: Store, query: Query) -> Explanation:
    """Why a construction is, or is not, in the exact list and in the entry."""
    from verblattice.views.entries import explanation

    return explanation(store, query.text("verb"), query.text("construction"), query.part())


@_question(
    "verb",
    "verb",
    *("construction", "without", "sort", "offset", "limit", *PART),
    sheet=lambda found: (sheets.for_lines(found.verb), found.lines),
)
def _lines(store: Store, query: Query) -> answers.Lines:
    """A page of the concordance."""
    from verblattice.views.lines import lines

    asked = query.text("verb"), query.optional("construction") or "", query.part()
    sort = query.optional("sort") or None
    page = lines(store, *asked, query.several("without"), sort, query.offset(), query.limit())
    return answers.Lines(page.verb, page.slots, page.total, list(page.lines), page.notes)


@_question("verb", "q", "limit", *PART, sheet=lambda found: (sheets.MATCHES, found.matches))
def _find(store: Store, query: Query) -> answers.Matches:
    """The verbs that take a noun or a slot."""
    from verblattice.views.finding import find

    return find(store, query.text("q"), query.part(), query.limit())


@_question(
    "corpus", "", "verb", "limit", *PART, sheet=lambda found: (sheets.CONTRASTS, found.contrasts)
)
def _compare(store: Store, query: Query) -> answers.Comparison:
    """The constructions that are typical of some documents, and of others."""
    from verblattice.views.comparing import compare

    return compare(store, query.optional("verb"), query.part(), query.against(), query.limit())


@_question(
    "corpus",
    "",
    *("verb", "by", "limit", *PART),
    sheet=lambda found: (sheets.for_trends(found), found.trends),
)
def _trends(store: Store, query: Query) -> answers.Trends:
    """The constructions that are rising, falling or new."""
    from verblattice.views.trends import trends

    by = query.optional("by") or None
    return trends(store, query.optional("verb"), by, query.part(), query.limit())


@_question(
    "verb", "verb", "construction", "from", "limit", *PART, sheet=_list_sheet(Kind.TRANSLATION)
)
def _translate(store: Store, query: Query) -> Constructions[Translated]:
    """The whole translations of a verb's constructions."""
    from verblattice.views.translating import translate

    asked = query.text("verb"), query.optional("construction"), query.optional("from")
    return translate(store, *asked, query.part(), query.limit())


@_question("corpus", "", "limit", *PART, sheet=lambda found: (sheets.IDIOMS, found.idioms))
def _idioms(store: Store, query: Query) -> answers.Idioms:
    """The constructions that are most fixed and most figurative."""
    from verblattice.formats import idiom_models
    from verblattice.views.idioms import idioms

    load = partial(idiom_models.load, store.about.profile.language, query.encoder)
    return idioms(store, load, query.part(), query.limit())


@_question("lookup", "verb", "all", "limit", *PART, sheet=_list_sheet(Kind.PVCC))
def _pvcc(store: Store, query: Query) -> Constructions[Pvcc]:
    """The top of a verb's exact list."""
    verb = verbs.known_key(store, query.text("verb")).verb
    limit = None if query.several("all") else query.limit()
    found, remarks = lists.pvccs(store, verb, limit, query.part())
    return Constructions(list(found), remarks)


@_question("lookup", "verb", "all", "limit", *PART, sheet=_list_sheet(Kind.VPC))
def _vpc(store: Store, query: Query) -> Constructions[Vpc]:
    """The top of a verb's verb-particle constructions."""
    verb, limit = query.text("verb"), None if query.several("all") else query.limit()
    found, remarks = vpcs.vpcs(store, verb, limit, selection=query.part())
    if not found:
        verbs.known_key(store, verb)
    return Constructions(found, remarks)


@_question("lookup", "", "verb")
def _changes(store: Store, query: Query) -> answers.News:
    """The latest changes to any list. `revision` grows when this verb's lists change."""
    verb, doubts = verbs.as_meant(store, query.optional("verb")) or "", _doubts(store)
    version = xxh3_64_hexdigest(repr((store.version(), doubts)).encode())
    states = (queries.state_of(store, queries.key_of(store, kind, verb)) for kind in Kind)
    revision = sum(state.ranked.revision for state in states if state and state.ranked)
    with store.reading() as cursors:
        changes, refused = recent_changes.latest(cursors), len(notes.refusals(cursors))
    return answers.News(version, revision, changes, refused, doubts)


@_question(
    "lookup",
    "",
    *("offset", "limit", *PART),
    sheet=lambda found: (sheets.for_documents(found.documents), found.documents),
)
def _documents(store: Store, query: Query) -> answers.Documents:
    """The documents. Without `limit`, all of them."""
    stop = query.offset() + query.limit() if query.several("limit") else None
    return documents.listed(store, query.part(), slice(query.offset(), stop))


@_question("lookup", "", *PART)
def _growth(store: Store, query: Query) -> answers.Growth:
    """The corpus's size over time: as its documents came, and by their dates."""
    return documents.growth(store, query.part())


@_question("lookup")
def _facets(store: Store, _: Query) -> answers.Facets:
    """The metadata by which a part of the corpus can be chosen."""
    return documents.facets(store)


@_question("lookup")
def _status(store: Store, _: Query) -> status.Status:
    """What the store holds, what it refused, and whether each shard is current."""
    return status.status(store)
