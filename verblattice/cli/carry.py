import typer

from verblattice.cli.options import StorePath, broker_options, including, required
from verblattice.cli.output import counted, progress_bars, say
from verblattice.cli.reporting import SOME_REFUSED
from verblattice.kafka.broker import Broker


@including(broker=broker_options)
def carry(store: StorePath, broker: Broker | None) -> None:
    """Write a store's documents to a Kafka deployment's ledger, exactly once.

    The store is left as it is. If this is interrupted, run it again.
    """
    from verblattice.kafka.patience import Patience
    from verblattice.pipeline.carrying import carry
    from verblattice.store.store import Store

    patience = Patience()
    while True:
        with patience, Store(store) as opened, progress_bars() as progress:
            records, lacking = carry(opened, required(broker), progress)
            break
    say(f"Carried {counted(records, 'records')}.")
    if lacking:
        shards = ", ".join(map(str, lacking))
        say(f"Still lacking: shards {shards}. Carry the other daemons' stores too.")
        raise typer.Exit(SOME_REFUSED)
    say("Run the daemons on new, empty stores.")
