"""A crash at each commit step, as docs/operations.md numbers them."""

import os
import signal

import pytest

from tests.support.data import oracle_lists, random_clauses
from tests.support.programs import CRASHING, cli, eventually, stored_lists

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    "step",
    [
        "route send_offsets_to_transaction before",
        "route commit_transaction before",
        "route commit_transaction after",
        "following append after",
        "worker note before",
        "shard commit_transaction before",
        "shard commit_transaction after",
        "lists append after",
        "worker work after",
    ],
)
def test_a_crash_changes_nothing(cluster, store, step):
    clauses = random_clauses(21, 600)
    cluster.send("clauses", [[*clauses[:300], "junk"]])
    doomed = cluster.daemon(env=os.environ | {"PYTHONPATH": CRASHING, "CRASH_AT": step})
    assert doomed.process.wait(60) == -signal.SIGKILL
    cluster.send("clauses", [clauses[300:]])
    cluster.daemon()
    cluster.await_lists(oracle_lists(clauses))
    eventually(lambda: stored_lists(store) == oracle_lists(clauses))
    assert len(cluster.messages("dead-letters")) == 1
    sent = [(update["verb"], update["revision"]) for update in cluster.values("pvcc.lists")]
    assert len(sent) == len(set(sent))
    cli("check", "--store", store)
