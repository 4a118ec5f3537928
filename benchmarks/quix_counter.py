"""The baseline: a Quix Streams app that only counts clauses by verb. It prints when it is done."""

import sys
import time

from quixstreams import Application, State

broker, topic, state_folder, expected = sys.argv[1:]
counted = 0


def count(_: object, state: State) -> None:
    global counted
    state.set("clauses", state.get("clauses", 0) + 1)
    if (counted := counted + 1) == int(expected):
        print(time.time())


app = Application(
    broker,
    consumer_group=topic,
    auto_offset_reset="earliest",
    state_dir=state_folder,
    loglevel=None,
)
app.dataframe(app.topic(topic, key_deserializer="str")).update(count, stateful=True)
app.run(count=int(expected), collect=False)
