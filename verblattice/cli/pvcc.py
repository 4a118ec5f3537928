from verblattice.cli.columns import SHEETS, TABLES
from verblattice.cli.options import All, Output, StorePath, Verb
from verblattice.cli.output import say, show
from verblattice.records.batch import Kind
from verblattice.records.published import TOP


def pvcc(store: StorePath, verb: Verb = None, whole: All = False, output: Output = "table") -> None:
    """Print a verb's proper constructions, the most frequent first."""
    from verblattice.store import queries
    from verblattice.store.store import Store

    with Store(store) as opened:
        for caveat in queries.caveats(opened, Kind.PVCC, verb):
            say(caveat)
        records = queries.constructions(opened, Kind.PVCC, verb, None if whole else TOP)
        show(records, output, TABLES[Kind.PVCC], SHEETS[Kind.PVCC])
