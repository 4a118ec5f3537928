"""What release 0.1.0 left on disk and in Kafka. See `tests/data/format1/README.md`.

Nothing here imports the product, so that the old format stays as it was when the product changes.
"""

import json
import lzma
from bisect import bisect_left
from contextlib import closing
from pathlib import Path

import lmdb
import msgpack
from kafka import KafkaAdminClient, KafkaProducer

FOLDER = Path(__file__).parents[1] / "data" / "format1"
INPUTS = [
    FOLDER / "inputs" / f"{name}.gz"
    for name in ("a.conllu", "c.jsonl", "pairs.jsonl", "b.conllu", "d.jsonl")
]
"""What both stores hold, in the order in which it was given."""
LATE_INPUT = FOLDER / "inputs" / "e.jsonl.gz"
"""It is in the topics, but came after the backup of the Kafka store."""

SHARDS = 2
# The partitions of the bookkeeping topic.
MANIFEST, POSITIONS, FILES, CARRIED, ANSWERED = range(5)

_LARGE = {"max.message.bytes": str(2**25)}
_FOR_EVER = {"cleanup.policy": "delete", "retention.ms": "-1", "retention.bytes": "-1"}
_COMPACTED = {"cleanup.policy": "compact", "segment.bytes": str(2**22)}
TOPICS = {
    **dict.fromkeys(("clauses", "sentences", "alignments", "candidates"), (4, _LARGE)),
    **dict.fromkeys(
        ("pvcc.lists", "pvcc.entries", "vpc.lists", "vpc.entries"), (SHARDS, _COMPACTED | _LARGE)
    ),
    "ledger": (SHARDS + 1, _FOR_EVER | _LARGE),
    "bookkeeping": (5, _COMPACTED),
    "verdicts": (1, {}),
    "dead-letters": (1, {}),
}
"""Each topic's number of partitions, and its settings."""


def unpack_store(name, folder):
    """Make `folder` the store "files" or "kafka", and return it."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "data.mdb").write_bytes(_read(f"{name}.mdb.xz"))
    return folder


def answers():
    """What the release answered, under "files" and "kafka".

    Both have `pvccs`, `vpcs` and `paper_vpcs`; the last two are with `min_frequency=1`. "files"
    also has `verbs`, and `entries` by verb. "kafka" counts `LATE_INPUT` too.
    """
    return json.loads(_read("answers.json.xz"))


def dumped_topics():
    """{topic: its messages}. Each has `partition`, `offset`, `key`, `value` and `headers`."""
    return msgpack.unpackb(_read("topics.msgpack.xz"))


def replay_topics(cluster, store_folder=None):
    """Recreate the deployment under the cluster's prefix and, if given a folder, its store.

    The input topics are empty, and the store has yet to read `LATE_INPUT` from the ledger.
    """
    topics, topic_ids = dumped_topics(), _create_topics(cluster)

    def new_offset(shard, old):
        """The old ledger has gaps where its transactions ended, and the new one has none."""
        return bisect_left([m["offset"] for m in topics["ledger"] if m["partition"] == shard], old)

    topics["bookkeeping"] = [m for m in topics["bookkeeping"] if m["partition"] != POSITIONS]
    for message in topics["bookkeeping"]:
        if message["partition"] == MANIFEST:
            manifest = json.loads(message["value"])
            manifest["topic_ids"] = {name: topic_ids[name] for name in manifest["topic_ids"]}
            message["value"] = json.dumps(manifest).encode()
        elif message["partition"] == ANSWERED:
            message["value"] = b"%d" % new_offset(SHARDS, int(message["value"]))
    _write(cluster, topics)
    if store_folder is not None:
        _attach_store(unpack_store("kafka", store_folder), topic_ids["ledger"], new_offset)


def _read(name):
    return lzma.decompress((FOLDER / name).read_bytes())


def _create_topics(cluster):
    """Returns each one's id."""
    wanted = {
        cluster.prefix + name: {"num_partitions": partitions, "configs": configs}
        for name, (partitions, configs) in TOPICS.items()
    }
    with closing(KafkaAdminClient(bootstrap_servers=cluster.broker.address)) as admin:
        admin.create_topics(wanted, wait_for_metadata=True)
        return {
            topic["name"].removeprefix(cluster.prefix): str(topic["topic_id"])
            for topic in admin.describe_topics(list(wanted))
        }


def _write(cluster, topics):
    # The store's positions rest on the order, so a retry must not overtake or repeat a message.
    options = {"enable_idempotence": True, "max_in_flight_requests_per_connection": 1}
    with closing(KafkaProducer(bootstrap_servers=cluster.broker.address, **options)) as producer:
        sends = [
            producer.send(
                cluster.prefix + name,
                key=message["key"],
                value=message["value"],
                headers=list(map(tuple, message["headers"])),
                partition=message["partition"],
            )
            for name, messages in topics.items()
            for message in messages
        ]
        for send in sends:
            send.get(120)


def _attach_store(folder, ledger_id, new_offset):
    with (
        lmdb.open(str(folder), map_size=2**30, max_dbs=2, lib_version=0) as environment,
        environment.begin(write=True) as transaction,
    ):
        meta, shards = (environment.open_db(name, transaction) for name in (b"meta", b"shards"))
        about = msgpack.unpackb(transaction.get(b"about", db=meta))
        transaction.put(b"about", msgpack.packb(about | {"ledger": ledger_id}), db=meta)
        for key, packed in list(transaction.cursor(shards)):
            state = msgpack.unpackb(packed)
            state["position"] = new_offset(key[0], state["position"])
            transaction.put(key, msgpack.packb(state), db=shards)
