"""The ways in which things go wrong for a user."""


class VerblatticeError(Exception):
    """The work cannot go on. The message is one line: the cause and, if there is one, the cure."""


class RecordError(Exception):
    """One record is refused, and the work goes on. `reason` is a short label, fit for a metric."""

    def __init__(self, reason: str, detail: str) -> None:
        super().__init__(detail)
        self.reason = reason


class UnknownVerbError(VerblatticeError):
    def __init__(self, message: str, near: list[str]) -> None:
        super().__init__(message)
        self.near = near


class StoreError(VerblatticeError):
    """The store itself has failed, so no other input would fare better."""


class UnparsedError(VerblatticeError):
    """A file seems to be raw text, and there is no parser."""
