from verblattice.cli.columns import TABLES
from verblattice.cli.options import All, Output, StorePath, Verb, including, part_options
from verblattice.cli.output import say, show
from verblattice.records.batch import Kind
from verblattice.records.published import TOP
from verblattice.records.selection import Selection
from verblattice.views import sheets


@including(part=part_options)
def pvcc(
    store: StorePath,
    part: Selection,
    verb: Verb = None,
    whole: All = False,
    output: Output = "table",
) -> None:
    """Print a verb's proper constructions, the most frequent first."""
    from verblattice.store.store import Store
    from verblattice.views.lists import pvccs

    with Store(store) as opened:
        records, notes = pvccs(opened, verb, None if whole else TOP, part)
        for note in notes:
            say(note)
        show(records, output, TABLES[Kind.PVCC], sheets.LISTS[Kind.PVCC])
