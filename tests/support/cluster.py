"""A real broker, and plain clients that know nothing of the product."""

import json
import os
import socket
import subprocess
from contextlib import ExitStack, closing

from kafka import KafkaAdminClient, KafkaConsumer, KafkaProducer, TopicPartition
from kafka.errors import KafkaError

from tests.support.data import REPOSITORY, as_lists
from tests.support.programs import eventually, free_port


class LocalKafka:
    def __init__(self, folder):
        self.folder, self.process = folder, None
        self.port, self.controller_port = free_port(), free_port()
        self.address = f"127.0.0.1:{self.port}"

    def start(self):
        if self.process:
            return
        command = [REPOSITORY / "deploy/local-kafka/run", str(self.port), self.folder]
        environment = os.environ | {"CONTROLLER_PORT": str(self.controller_port)}
        with (self.folder / "broker.log").open("a") as log:
            self.process = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
        eventually(self._answers, 300)

    def _answers(self):
        assert self.process.poll() is None, (self.folder / "broker.log").read_text()
        try:
            socket.create_connection(("127.0.0.1", self.port)).close()
            with closing(KafkaAdminClient(bootstrap_servers=self.address)) as admin:
                return admin.describe_cluster()["brokers"]
        except (OSError, KafkaError):
            return False

    def stop(self, kill=False):
        if self.process:
            self.process.kill() if kill else self.process.terminate()
            self.process.wait()
            self.process = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop(kill=True)


class Cluster(ExitStack):
    """One topic prefix on a broker."""

    def __init__(self, broker, prefix, daemons):
        super().__init__()
        self.broker, self.prefix, self.daemons = broker, prefix, daemons
        self.options = ["--kafka", broker.address, "--topic-prefix", prefix]
        self._producer, self._subscribers = None, {}

    def daemon(self, *more, store="store", shards=2, **options):
        timing = ["--interval", 0.1, "--session-timeout", 3, "--shards", shards]
        place = ["--store", self.daemons.folder / store]
        return self.daemons.start(*place, *self.options, *timing, *more, **options)

    def admin(self):
        return self.enter_context(closing(KafkaAdminClient(bootstrap_servers=self.broker.address)))

    def producer(self, **options):
        producer = KafkaProducer(bootstrap_servers=self.broker.address, linger_ms=5, **options)
        self.callback(producer.close, 5)
        return producer

    def send(self, topic, values, producer=None):
        """Unkeyed. What is not bytes is sent as JSON."""
        self._producer = self._producer or self.producer()
        encoded = (v if isinstance(v, bytes) else json.dumps(v).encode() for v in values)
        sends = [(producer or self._producer).send(self.prefix + topic, v) for v in encoded]
        for send in sends:
            send.get(120)

    def put(self, key, value, **options):
        """To the `documents` topic. None is a tombstone."""
        self._producer = self._producer or self.producer()
        value = json.dumps(value) if isinstance(value, dict) else value
        key, value = (one.encode() if isinstance(one, str) else one for one in (key, value))
        self._producer.send(self.prefix + "documents", value, key, **options).get(120)

    def messages(self, topic):
        """Every committed message that a subscriber has seen by now."""
        if topic not in self._subscribers:
            consumer = KafkaConsumer(
                bootstrap_servers=self.broker.address,
                isolation_level="read_committed",
                auto_offset_reset="earliest",
                allow_auto_create_topics=False,
                fetch_max_wait_ms=50,
                max_poll_records=100_000,
                reconnect_backoff_max_ms=500,
            )
            self.callback(consumer.close, timeout_ms=100)
            numbers = eventually(lambda: consumer.partitions_for_topic(self.prefix + topic))
            consumer.assign([TopicPartition(self.prefix + topic, number) for number in numbers])
            self._subscribers[topic] = consumer, []
        consumer, seen = self._subscribers[topic]
        while polled := consumer.poll(timeout_ms=200):
            seen += [record for records in polled.values() for record in records]
        return seen

    def values(self, topic):
        return [json.loads(record.value) for record in self.messages(topic)]

    def view(self, topic):
        """What a compacted topic amounts to."""
        latest = {record.key: record.value for record in self.messages(topic)}
        return [json.loads(value) for value in latest.values() if value is not None]

    def await_lists(self, expected, seconds=60):
        try:
            eventually(lambda: as_lists(self.view("pvcc.entries")) == expected, seconds)
        finally:
            assert as_lists(self.view("pvcc.entries")) == expected
        eventually(lambda: self._tops_agree(expected))

    def _tops_agree(self, expected):
        lists = {message["verb"]: message for message in self.view("pvcc.lists")}
        for verb in lists.keys() | {verb for verb, _ in expected}:
            ranking = sorted((f for (v, _), f in expected.items() if v == verb), reverse=True)
            message = lists.get(verb, {"total": None})
            if not (
                message["total"] == len(ranking)
                and [record["frequency"] for record in message["top"]] == ranking[:20]
                and as_lists(message["top"]).items() <= expected.items()
            ):
                return False
        return True
