"""The messages of the `dead-letters` topic."""

import base64

from kafka import TopicPartition
from msgspec import Struct

from verblattice.records.decoding import Problem

QUOTED_BYTES = 2**16


class DeadLetter(Struct, omit_defaults=True):
    topic: str
    partition: int
    offset: int
    index: int
    """The record's place in the message's array, or its line in the message's text."""
    reason: str
    detail: str
    record: str | None = None
    record_base64: str | None = None
    truncated: bool = False

    @classmethod
    def of(cls, partition: TopicPartition, offset: int, problem: Problem) -> "DeadLetter":
        letter = cls(*partition, offset, problem.place, problem.reason, problem.detail)
        quoted, letter.truncated = problem.record[:QUOTED_BYTES], len(problem.record) > QUOTED_BYTES
        try:
            letter.record = quoted.decode()
        except UnicodeDecodeError:
            letter.record_base64 = base64.b64encode(quoted).decode()
        return letter
