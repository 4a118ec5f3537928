"""Real brokers, and plain clients that know nothing of the product."""

import json
import os
import signal
import socket
import struct
import subprocess
from contextlib import ExitStack, closing, suppress

from kafka import KafkaAdminClient, KafkaConsumer, KafkaProducer, TopicPartition
from kafka.admin import ConfigResource
from kafka.errors import KafkaError

from tests.support.data import REPOSITORY, as_lists
from tests.support.programs import eventually, free_port

RUN = REPOSITORY / "deploy/local-kafka/run"
_API_VERSIONS_REQUEST = struct.pack(">ihhih", 10, 18, 0, 1, -1)
_QUICK_TO_MOVE_ON = {
    "bootstrap_timeout_ms": 5000,
    "request_timeout_ms": 5000,
    "metadata_max_age_ms": 2000,
    "reconnect_backoff_max_ms": 500,
}


def answers(address):
    """A frozen broker still accepts connections, so it is asked a question."""
    host, port = address.split(":")
    try:
        with socket.create_connection((host, int(port)), timeout=1) as connection:
            connection.sendall(_API_VERSIONS_REQUEST)
            return bool(connection.recv(1))
    except OSError:
        return False


def connect(kind, address, **options):
    """Given several addresses, kafka-python may spend its whole deadline on a silent one."""
    if "," not in address:
        return kind(bootstrap_servers=address, **options)

    def attempt():
        if awake := list(filter(answers, address.split(","))):
            with suppress(KafkaError):
                return kind(bootstrap_servers=awake, **_QUICK_TO_MOVE_ON | options)
        return None

    return eventually(attempt, 120)


def distinct_ports(number):
    ports = set()
    while len(ports) < number:
        ports.add(free_port())
    return list(ports)


class Node:
    """One process of `deploy/local-kafka/run`. Asking for the state that it is in does nothing."""

    def __init__(self, port, arguments, controller_ports, log):
        self.port, self.address, self.process = port, f"127.0.0.1:{port}", None
        self._arguments, self._controller_ports, self._log = arguments, controller_ports, log

    def launch(self):
        if not self.process:
            environment = os.environ | {"CONTROLLER_PORT": self._controller_ports}
            with self._log.open("a") as log:
                command = [RUN, *map(str, self._arguments)]
                self.process = subprocess.Popen(command, env=environment, stdout=log, stderr=log)

    def start(self):
        """Waits until it serves clients. For that, one of three needs another to be running."""
        if not self.process:
            self.launch()
            eventually(self.has_joined, 300)

    def has_joined(self):
        return self.port in self.known_ports()

    def known_ports(self):
        """Those of the brokers that the cluster takes to be alive."""
        assert self.process.poll() is None, self._log.read_text()
        if answers(self.address):
            with (
                suppress(KafkaError),
                closing(connect(KafkaAdminClient, self.address, **_QUICK_TO_MOVE_ON)) as admin,
            ):
                brokers = admin.describe_cluster()["brokers"]
                return {broker["port"] for broker in brokers if not broker.get("is_fenced")}
        return set()

    def stop(self, kill=False):
        if self.process:
            self.process.kill() if kill else self.process.terminate()
            self.thaw()
            self.process.wait()
            self.process = None

    def freeze(self):
        if self.process:
            self.process.send_signal(signal.SIGSTOP)

    def thaw(self):
        if self.process:
            self.process.send_signal(signal.SIGCONT)


class Brokers:
    """Started by `with`, and killed at its end or if the start fails."""

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.stop(kill=True)
            raise
        return self

    def __exit__(self, *_):
        self.stop(kill=True)


class LocalKafka(Node, Brokers):
    def __init__(self, folder):
        self.folder, (port, self.controller_port) = folder, distinct_ports(2)
        super().__init__(port, [port, folder], str(self.controller_port), folder / "broker.log")


class ThreeNodes(Brokers):
    """`nodes[0]` has the broker id 1. All three read `extra.properties` in the folder."""

    def __init__(self, folder):
        self.folder, ports = folder, distinct_ports(6)
        listed, controllers = (",".join(map(str, some)) for some in (ports[:3], ports[3:]))
        self.nodes = [
            Node(port, ["--node", n, listed, folder], controllers, folder / f"node{n}.log")
            for n, port in enumerate(ports[:3], 1)
        ]
        self.address = ",".join(node.address for node in self.nodes)

    def start(self):
        """Starts or thaws whichever needs it, and waits until the cluster has all three."""
        for node in self.nodes:
            node.launch()
            node.thaw()
        eventually(lambda: all(len(node.known_ports()) == 3 for node in self.nodes), 300)
        eventually(self._has_own_topics)

    def _has_own_topics(self):
        """Kafka makes them when they are first asked for, which may be while a node is away."""
        with suppress(KafkaError), closing(connect(KafkaAdminClient, self.address)) as admin:
            for ask in (admin.list_group_offsets, admin.describe_transactions):
                with suppress(KafkaError):
                    ask(["none"])
            return {"__consumer_offsets", "__transaction_state"} <= set(admin.list_topics())
        return False

    def stop(self, kill=False):
        for node in self.nodes:
            node.stop(kill)


class Cluster(ExitStack):
    """One topic prefix on a broker, or on three."""

    def __init__(self, broker, prefix, daemons):
        super().__init__()
        self.broker, self.prefix, self.daemons = broker, prefix, daemons
        self.options = ["--kafka", broker.address, "--topic-prefix", prefix]
        self._producer, self._subscribers = None, {}

    def daemon(self, *more, store="store", shards=2, **options):
        timing = ["--interval", 0.1, "--session-timeout", 3, "--shards", shards]
        place = ["--store", self.daemons.folder / store]
        return self.daemons.start(*place, *self.options, *timing, *more, **options)

    def replica(self, store="replica"):
        place = ["--store", self.daemons.folder / store]
        return self.daemons.start(*place, *self.options, "--interval", 0.1, subcommand="serve")

    def settings(self, topic):
        resource = ConfigResource("TOPIC", self.prefix + topic)
        found = self.admin().describe_configs([resource], config_filter="all")["topic"]
        return {key: setting["value"] for key, setting in found[resource.name].items()}

    def configure(self, topic, settings):
        resource = ConfigResource("TOPIC", self.prefix + topic, settings)
        assert self.admin().alter_configs([resource])["topic"][resource.name] == "OK"

    def admin(self):
        return self.enter_context(closing(connect(KafkaAdminClient, self.broker.address)))

    def producer(self, **options):
        exactly_once = {"acks": "all", "enable_idempotence": True, "linger_ms": 5}
        producer = connect(KafkaProducer, self.broker.address, **exactly_once | options)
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
            consumer = connect(
                KafkaConsumer,
                self.broker.address,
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

    def count(self, topic):
        """Of the messages that are committed now, however slow the broker is to give them."""
        seen, consumer = self.messages(topic), self._subscribers[topic][0]
        ends = consumer.end_offsets(list(consumer.assignment()))

        def is_at_end():
            self.messages(topic)
            return all(consumer.position(partition) >= end for partition, end in ends.items())

        eventually(is_at_end)
        return len(seen)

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
