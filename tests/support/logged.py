"""Clauses as a verb's log holds them."""

import msgspec

from verblattice.records.origins import (
    NO_EXAMPLE,
    NO_MARK,
    ORIGIN,
    READY_MADE,
    WITHDRAWN_CONTENT,
    withdrawal_of,
)
from verblattice.records.runs import Run


def logged(clauses):
    """Each may have a `piece`, a `mark`, an `analysis` and a `citation` too."""
    return Run.joined(
        Run(
            ORIGIN.pack(
                clause.get("mark", NO_MARK),
                clause.get("piece", 1),
                NO_EXAMPLE,
                clause["count"],
                clause.get("analysis", READY_MADE),
                clause.get("citation", 0),
            ),
            msgspec.msgpack.encode(clause["slots"]),
        )
        for clause in clauses
    )


def withdrawn(*pieces):
    return Run.joined(Run(withdrawal_of(piece), WITHDRAWN_CONTENT) for piece in pieces)
