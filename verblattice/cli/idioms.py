from functools import partial

from verblattice.cli.columns import figures
from verblattice.cli.options import (
    Encoder,
    Output,
    StorePath,
    including,
    limit_options,
    part_options,
)
from verblattice.cli.output import Column, say, show
from verblattice.records.selection import Selection
from verblattice.views.summaries import marked

FIGURATIVENESS = Column(
    "figurativeness", lambda one: "" if one.figurativeness is None else one.figurativeness
)
EXAMPLE = Column(
    "example", lambda one: marked(one.example.text, one.example.marks) if one.example else ""
)


@including(part=part_options, limit=limit_options)
def idioms(
    store: StorePath,
    part: Selection,
    limit: int | None,
    encoder: Encoder = None,
    output: Output = "table",
) -> None:
    """Rank the store's constructions by how fixed and how figurative they are."""
    from verblattice.formats import idiom_models
    from verblattice.store.store import Store
    from verblattice.views.idioms import idioms

    with Store(store) as opened:
        found = idioms(
            opened, partial(idiom_models.load, opened.about.profile.language, encoder), part, limit
        )
    for note in found.notes:
        say(note)
    table, sheet = figures("citation", "frequency", "documents", "score", "fixedness")
    show(
        found.idioms, output, [*table[1:], FIGURATIVENESS], [*sheet, FIGURATIVENESS, EXAMPLE], True
    )
