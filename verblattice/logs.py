"""Structured logs, on standard error."""

import json
import logging
import sys
from datetime import UTC, datetime
from typing import Literal

from verblattice.terminal import printable

LogFormat = Literal["json", "text"]

_STANDARD = {*logging.makeLogRecord({}).__dict__, "message", "color_message"}


class _Formatter(logging.Formatter):
    def __init__(self, log_format: LogFormat) -> None:
        self._log_format = log_format

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC)
        fields = {name: value for name, value in vars(record).items() if name not in _STANDARD}
        if record.exc_info:
            fields["exception"] = self.formatException(record.exc_info)
        level, event = record.levelname.lower(), record.getMessage()
        if self._log_format == "json":
            stamp = time.isoformat(timespec="milliseconds")
            return json.dumps({"time": stamp, "level": level, "event": event} | fields, default=str)
        pairs = "".join(f"  {name}={value}" for name, value in fields.items())
        return printable(f"{time.astimezone():%H:%M:%S} {level:7} {event}{pairs}")


def default_format() -> LogFormat:
    return "text" if sys.stderr.isatty() else "json"


def configure(log_format: LogFormat) -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_Formatter(log_format))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("verblattice").setLevel(logging.INFO)
    silence_kafka()


def silence_kafka() -> None:
    """kafka-python logs each retry, with tracebacks. What comes of them reaches us as an error."""
    kafka = logging.getLogger("kafka")
    kafka.propagate, kafka.handlers = False, [logging.NullHandler()]
