from verblattice.cli.options import StorePath, broker_options, including, required
from verblattice.cli.output import counted, progress_bars, say
from verblattice.kafka.broker import Broker


@including(broker=broker_options)
def carry(store: StorePath, broker: Broker | None) -> None:
    """Write a store's records to a Kafka deployment's ledger, exactly once.

    The store is left as it is. If this is interrupted, run it again.
    """
    from verblattice.pipeline.carrying import carry
    from verblattice.store.store import Store

    with Store(store) as opened, progress_bars() as progress:
        records, passed_over = carry(opened, required(broker), progress)
    if passed_over:
        say(f"Passed over shards {passed_over}: they were carried from another copy of this store.")
    say(f"Carried {counted(records, 'records')}. Run the daemons on new, empty stores.")
