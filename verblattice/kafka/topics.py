"""Making topics, with the best settings that the cluster allows, and refusing unsafe ones."""

import logging
import time
from collections.abc import Mapping
from functools import partial
from typing import Any, NamedTuple

from kafka.admin import ConfigResource, ConfigResourceType
from kafka.errors import (
    InvalidConfigurationError,
    InvalidReplicationFactorError,
    InvalidRequestError,
    KafkaError,
    PolicyViolationError,
    TopicAlreadyExistsError,
    UnknownTopicOrPartitionError,
    for_code,
)

from verblattice.errors import VerblatticeError
from verblattice.kafka.broker import Broker
from verblattice.kafka.connecting import CALL_SECONDS, MAX_REQUEST_BYTES, within

logger = logging.getLogger(__name__)

PROBE_SECONDS = 4
"""How often an idle process checks the broker and the topics, and how long it waits for that."""
REPLICAS = 3
LEAST_MESSAGE_BYTES = 2**23
"""What managed services allow."""

_SIZE, _SEGMENT = "max.message.bytes", "segment.bytes"
_REFUSALS = (
    InvalidConfigurationError,
    InvalidReplicationFactorError,
    InvalidRequestError,
    PolicyViolationError,
)


class Shape(NamedTuple):
    partitions: int
    needs: Mapping[str, str] = {}
    """Without these, records can be lost."""
    wishes: Mapping[str, tuple[str, ...]] = {}
    """Each with its values, the best first."""


LARGE = {_SIZE: (str(MAX_REQUEST_BYTES), str(LEAST_MESSAGE_BYTES))}


def for_ever(partitions: int) -> Shape:
    needs = {"cleanup.policy": "delete", "retention.ms": "-1", "retention.bytes": "-1"}
    return Shape(partitions, needs, LARGE)


def compacted(partitions: int) -> Shape:
    wishes = {
        # Only closed segments are compacted, and these topics are read from their start.
        _SEGMENT: (str(2**22), str(50 * 2**20)),
        # A reader that misses a tombstone keeps what was removed.
        "delete.retention.ms": (str(365 * 86_400_000),),
    }
    return Shape(partitions, {"cleanup.policy": "compact"}, LARGE | wishes)


class Topics:
    def __init__(self, broker: Broker, administrator: Any) -> None:
        self._broker, self._admin = broker, administrator

    def describe(self, names: list[str]) -> dict[str, dict[str, Any]]:
        """Those that exist."""
        topics = [self._broker.topic(name) for name in names]
        found = {}
        for topic in within(PROBE_SECONDS, self._admin.describe_topics, topics):
            if not topic["error_code"]:
                name = topic["name"].removeprefix(self._broker.prefix)
                found[name] = topic | {"topic_id": str(topic["topic_id"])}
            elif topic["error_code"] != UnknownTopicOrPartitionError.errno:
                raise for_code(topic["error_code"])(topic["name"])
        return found

    def describe_surely(self, name: str) -> dict[str, dict[str, Any]]:
        """A broker that has just started may not yet know all of its topics."""
        time.sleep(2)
        return self.describe([name])

    def provide(self, wanted: dict[str, Shape], must_be_safe: bool) -> None:
        """Create what is missing, and mend what was made in advance or by a client's request."""
        found, topic = self.describe(list(wanted)), self._broker.topic
        if missing := {topic(name): shape for name, shape in wanted.items() if name not in found}:
            self._create(missing)
            within(CALL_SECONDS, self._admin.wait_for_topics, list(missing))
            found = self.describe(list(wanted))
        for name, description in found.items():
            shape = wanted[name]
            if not shape.needs:
                continue  # Its settings are the operator's to choose.
            if len(description["partitions"]) < shape.partitions:
                self._widen(name, shape.partitions)
            if (fault := self._mend(topic(name), shape)) and must_be_safe:
                raise VerblatticeError(fault)

    def _create(self, missing: dict[str, Shape]) -> None:
        replicas, plans = self._replicas(*next(iter(missing.items()))), {}
        # With one copy in step, an acknowledged record would be lost along with its broker.
        quorum = {"min.insync.replicas": ("2",)} if replicas >= REPLICAS else {}
        for topic, shape in missing.items():
            wishes = {**shape.wishes, **quorum}
            plan = _plan(shape, replicas, {key: values[0] for key, values in wishes.items()})
            if self._refusal(topic, plan):
                plan = _plan(shape, replicas, {})
                for key, values in wishes.items():
                    tries = (_plan(shape, replicas, plan["configs"] | {key: v}) for v in values)
                    plan = next((one for one in tries if not self._refusal(topic, one)), plan)
            plans[topic] = plan
        for answer in self._ask_to_create(plans, validate_only=False):
            if refusal := _refusal_in(answer):
                raise VerblatticeError(f"Kafka will not make the topic {answer['name']}: {refusal}")

    def _replicas(self, topic: str, shape: Shape) -> int:
        """Three if the cluster can hold them, or its default if that is more."""
        (usual,) = self._ask_to_create({topic: _plan(shape, -1, {})}, validate_only=True)
        default: int = usual.get("replication_factor") or -1
        more = range(REPLICAS, max(default, 1), -1)
        return next((n for n in more if not self._refusal(topic, _plan(shape, n, {}))), default)

    def _refusal(self, topic: str, plan: dict[str, Any]) -> str | None:
        (answer,) = self._ask_to_create({topic: plan}, validate_only=True)
        return _refusal_in(answer)

    def _ask_to_create(self, plans: dict[str, Any], validate_only: bool) -> list[dict[str, Any]]:
        create = partial(self._admin.create_topics, validate_only=validate_only, raise_errors=False)
        return list(within(CALL_SECONDS, create, plans)["topics"])

    def _widen(self, name: str, partitions: int) -> None:
        topic, deadline = self._broker.topic(name), time.monotonic() + CALL_SECONDS
        within(CALL_SECONDS, self._admin.create_partitions, {topic: partitions})
        while len(self.describe([name]).get(name, {}).get("partitions", ())) < partitions:
            if time.monotonic() > deadline:
                raise KafkaError(f"the new partitions of {topic} did not appear")
            time.sleep(0.05)

    def _mend(self, topic: str, shape: Shape) -> str | None:
        """Returns what is still unsafe about it."""
        if not (now := self._settings(topic)):
            return (
                f"cannot see whether {topic} keeps its records; "
                f"grant DescribeConfigs on the topics that start with {self._broker.prefix}"
            )
        refusal = None
        if wrong := {key: value for key, value in shape.needs.items() if now.get(key) != value}:
            logger.warning("setting a topic right", extra={"topic": topic, "configs": wrong})
            if not (refusal := self._alter(topic, wrong)):
                wrong = {}
        for key, values in shape.wishes.items():
            if key != _SEGMENT and int(now.get(key) or 0) < int(values[-1]):
                is_granted = any(not self._alter(topic, {key: value}) for value in values)
                wrong |= {key: values[-1]} if key == _SIZE and not is_granted else {}
        if not wrong:
            return None
        listed = ", ".join(f"{key}={value}" for key, value in wrong.items())
        return (
            f"the topic {topic} could lose or refuse records, and Kafka does not let us mend it"
            f"{f' ({refusal})' if refusal else ''}. Set {listed} on it, or grant AlterConfigs"
        )

    def _settings(self, topic: str) -> dict[str, str]:
        """Empty without the right to see them, or while a broker has yet to hear of the topic."""
        describe = partial(self._admin.describe_configs, config_filter="all")
        for _ in range(10):
            found = within(
                CALL_SECONDS, describe, [ConfigResource(ConfigResourceType.TOPIC, topic)]
            )
            if settings := found["topic"][topic]:
                break
            time.sleep(0.2)
        return {key: setting["value"] for key, setting in settings.items()}

    def _alter(self, topic: str, configs: dict[str, str]) -> str | None:
        """Returns why not. The client gives errors back, and does not raise them."""
        alter = partial(self._admin.alter_configs, raise_on_unknown=False)
        resource = ConfigResource(ConfigResourceType.TOPIC, topic, configs)
        outcome = str(within(CALL_SECONDS, alter, [resource])["topic"][topic])
        return None if outcome == "OK" else outcome


def _plan(shape: Shape, replicas: int, more: Mapping[str, str]) -> dict[str, Any]:
    configs = {**shape.needs, **more}
    return {"num_partitions": shape.partitions, "replication_factor": replicas, "configs": configs}


def _refusal_in(answer: dict[str, Any]) -> str | None:
    # A topic that exists was made by another daemon, which is starting too.
    if answer["error_code"] in (0, TopicAlreadyExistsError.errno):
        return None
    error, reason = for_code(answer["error_code"]), answer.get("error_message")
    if not issubclass(error, _REFUSALS):
        raise error(f"{answer['name']}: {reason}")
    return str(reason or error.__name__)
