"""How to reach Kafka. It loads without the client library."""

import re
from typing import Literal

from msgspec import Struct

from verblattice.errors import VerblatticeError

Mechanism = Literal["SCRAM-SHA-512", "SCRAM-SHA-256", "PLAIN"]


class Broker(Struct, frozen=True):
    servers: str
    prefix: str = "verblattice."
    session_timeout: float = 15.0
    tls: bool = False
    tls_ca: str | None = None
    tls_certificate: str | None = None
    tls_key: str | None = None
    sasl_user: str | None = None
    sasl_mechanism: Mechanism = "SCRAM-SHA-512"
    sasl_password: str | None = None

    def __post_init__(self) -> None:
        if not all(re.fullmatch(r"[^\s@/]+:\d{1,5}", one) for one in self.servers.split(",")):
            raise VerblatticeError("--kafka must be HOST:PORT, or several with commas between")
        if not re.fullmatch(r"[\w.-]{0,200}", self.prefix, re.ASCII):
            raise VerblatticeError("--topic-prefix may hold only letters, digits and . _ -")

    def __repr__(self) -> str:
        return f"Broker({self.servers!r})"

    def __rich_repr__(self) -> list[tuple[str, str]]:
        return [("servers", self.servers)]

    def topic(self, name: str) -> str:
        return self.prefix + name
