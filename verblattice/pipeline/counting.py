"""How a user wants a corpus counted."""

from dataclasses import dataclass, field

import msgspec

from verblattice.records.limits import MAX_VERTICES
from verblattice.records.profile import Profile
from verblattice.records.thresholds import Thresholds


@dataclass(frozen=True)
class Counting:
    """For anything that writes to a store. A threshold left at None stays as the store has it."""

    profile: Profile = field(default_factory=Profile)
    stay: float | None = None
    jump: float | None = None
    min_frequency: int | None = None
    max_length: int | None = None
    max_vertices: int = MAX_VERTICES

    def thresholds(self, stored: Thresholds) -> Thresholds:
        given = {name: getattr(self, name) for name in Thresholds.__struct_fields__}
        changes = {name: value for name, value in given.items() if value is not None}
        return msgspec.structs.replace(stored, **changes).checked()
