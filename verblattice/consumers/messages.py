"""What the input topics' messages may hold."""

from collections.abc import Callable

from verblattice.records.intake import DECODERS, Intake
from verblattice.records.profile import Profile


def message_reader(topic: str, profile: Profile) -> Callable[[bytes, Intake], None]:
    """The reader never raises: what is wrong with a message goes to the intake's problems."""
    decoder = DECODERS[topic]

    def read_records(value: bytes, intake: Intake) -> None:
        decoder.read_message(value, getattr(intake, topic), intake.problems)

    return read_records
