from functools import partial

from verblattice.cli.options import (
    Encoder,
    Output,
    StorePath,
    including,
    limit_options,
    part_options,
)
from verblattice.cli.output import say, show
from verblattice.records.selection import Selection
from verblattice.views import sheets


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
    show(found.idioms, output, sheets.IDIOMS[2:-1], sheets.IDIOMS, with_header=True)
