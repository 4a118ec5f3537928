"""What a user can set."""

from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from verblattice.lattice.thresholds import Thresholds
from verblattice.records.limits import MAX_VERTICES
from verblattice.records.profile import Profile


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


@dataclass(frozen=True)
class Settings:
    """For the daemon."""

    store: Path
    counting: Counting
    http: str
    interval: float
    memory: int
