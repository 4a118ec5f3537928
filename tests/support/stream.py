"""Clauses sent bit by bit, and what a subscriber should then have."""

from tests.support.data import oracle_lists, random_clauses
from verblattice.consumers.route import Router
from verblattice.records.document import Document
from verblattice.records.intake import Tally
from verblattice.records.rules import Rules

VERBS = [f"verb{number}" for number in range(12)]


def routed(profile, *intakes):
    router = Router(profile, Rules(), Tally())
    for intake in intakes:
        intake.document = intake.document or Document("test", None, "2024", {})
        router.add(intake)
    return router.batches()


class Stream:
    def __init__(self, cluster, verbs=VERBS):
        self.cluster, self.verbs, self.sent = cluster, verbs, []

    def more(self, number=200):
        clauses = random_clauses(len(self.sent), number, self.verbs)
        self.cluster.send("clauses", [clauses[at : at + 20] for at in range(0, number, 20)])
        self.sent += clauses
        return self

    def settles(self):
        self.cluster.await_lists(oracle_lists(self.sent))
        latest = {}
        for update in self.cluster.values("pvcc.lists"):
            assert update["revision"] > latest.get(update["verb"], 0)
            latest[update["verb"]] = update["revision"]
