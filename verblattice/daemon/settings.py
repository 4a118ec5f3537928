"""What a user can set."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from verblattice.pipeline.counting import Counting


@dataclass(frozen=True)
class Settings:
    """For the daemon."""

    store: Path
    counting: Counting
    http: str
    interval: float
    memory: int
    http_hosts: Sequence[str] = ()
    encoder: Path | None = None
    """A folder with the model that judges idioms."""
