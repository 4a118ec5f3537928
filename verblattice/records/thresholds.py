"""The settings of jump-and-stay."""

from msgspec import Struct

from verblattice.errors import VerblatticeError


class Thresholds(Struct, frozen=True, gc=False):
    """The defaults are the paper's. The limits on frequency and length hold where a walk starts."""

    stay: float = 1.7
    jump: float = 4.0
    min_frequency: int = 3
    max_length: int = 8

    def checked(self) -> "Thresholds":
        """Within these bounds a walk never loops, and never meets a vertex of one clause alone."""
        if not 1 < self.stay <= 2:
            raise VerblatticeError(f"--stay must be over 1 and at most 2, not {self.stay}")
        if not self.stay <= self.jump < 1e9:
            raise VerblatticeError(f"--jump must be from --stay ({self.stay}) up, not {self.jump}")
        if not 2 <= self.min_frequency < 2**62:
            raise VerblatticeError(f"--min-frequency must be 2 or more, not {self.min_frequency}")
        if not 0 <= self.max_length <= 100:
            raise VerblatticeError(f"--max-length must be from 0 to 100, not {self.max_length}")
        return self
