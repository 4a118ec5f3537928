"""The baseline: a Quix Streams app that only counts clauses by verb. It prints its seconds."""

import sys
import time

from quixstreams import Application, State

broker, topic, state_folder, expected = sys.argv[1:]
times: list[float] = []


def count(_: object, state: State) -> None:
    state.set("clauses", state.get("clauses", 0) + 1)
    if not times:
        times.append(time.perf_counter())


app = Application(
    broker,
    consumer_group=topic,
    auto_offset_reset="earliest",
    state_dir=state_folder,
    loglevel=None,
)
app.dataframe(app.topic(topic, key_deserializer="str")).update(count, stateful=True)
app.run(count=int(expected), collect=False)
print(time.perf_counter() - times[0])
