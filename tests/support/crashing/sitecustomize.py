"""With this folder on PYTHONPATH, the daemon dies, or freezes once, where CRASH_AT says."""

import os
import signal
import sys

from kafka import KafkaProducer

from verblattice.pipeline import following
from verblattice.pipeline.worker import Worker
from verblattice.store import environment, lists, log

STAGE, CALL, MOMENT = os.environ["CRASH_AT"].split()
OWNERS = {
    "following": following,
    "lists": lists,
    "worker": Worker,
    "log": log,
    "environment": environment,
}
OWNER = OWNERS.get(STAGE, KafkaProducer)
original = getattr(OWNER, CALL)


def crashing(first, *more, **named):
    is_due = OWNER is not KafkaProducer or f".{STAGE}." in first.config["transactional_id"]
    if is_due and MOMENT == "frozen":
        setattr(OWNER, CALL, original)
        print("freezing", file=sys.stderr, flush=True)
        os.killpg(0, signal.SIGSTOP)
        return original(first, *more, **named)
    result = None if is_due and MOMENT == "before" else original(first, *more, **named)
    if is_due:
        os.killpg(0, signal.SIGKILL)
    return result


setattr(OWNER, CALL, crashing)
