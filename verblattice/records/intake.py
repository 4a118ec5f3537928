"""What any source hands on: checked records, and the problems met in reading them."""

from dataclasses import dataclass, field

from verblattice.records.clause import Clause
from verblattice.records.decoding import Decoder, Problem


@dataclass
class Intake:
    """The lists of records are named as their topics are."""

    clauses: list[Clause] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    def counts(self) -> dict[str, int]:
        return {topic: len(getattr(self, topic)) for topic in DECODERS}


DECODERS = {"clauses": Decoder(Clause)}
