"""The check of a request's host name.

Without it, a web site could point its own name at this server, and read the corpus through a
visitor's browser. The bind address makes no difference to that. An IP address cannot be pointed.
"""

import re
import socket
from collections.abc import Sequence
from functools import cache
from ipaddress import ip_address

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from verblattice.errors import VerblatticeError

PROBES = ("/metrics", "/healthz", "/readyz")

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|((?:\*\.)?[\w.-]+?|\*)\.?)(?::\d*)?", re.ASCII)


def host_patterns(hosts: Sequence[str]) -> list[str]:
    """Each is a name, `*.domain` or `*`. Several may share one string, with commas between."""
    given = ",".join(hosts).replace(",", " ").split()
    if wrong := [one for one in given if not _name_in(one)]:
        raise VerblatticeError(
            f"--http-hosts takes names such as corpus.example.org or *.example.org, not {wrong[0]}"
        )
    return list(map(_name_in, given))


class HostCheck:
    def __init__(self, app: ASGIApp, patterns: Sequence[str], open_paths: Sequence[str]) -> None:
        own = socket.gethostname().lower()
        short = own.partition(".")[0]
        self._app, self._open_paths = app, open_paths
        self._names = {"localhost", own, short, f"{short}.local", *patterns}
        self._endings = tuple(one[1:] for one in patterns if one.startswith("*"))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        name = _name_in(Headers(scope=scope).get("host", ""))
        if scope["path"] in self._open_paths or await self._knows(name):
            await self._app(scope, receive, send)
        else:
            refusal = (
                f"This server does not answer to the host name {name!r}. Use its IP address. "
                "If the name is your own, add it to --http-hosts or VERBLATTICE_HTTP_HOSTS.\n"
            )
            await PlainTextResponse(refusal, 400)(scope, receive, send)

    async def _knows(self, name: str) -> bool:
        if name in self._names or name.endswith(self._endings) or _is_address(name):
            return True
        return name == await run_in_threadpool(_full_name)


@cache
def _full_name() -> str:
    """It may wait for DNS, so it is not asked for until a request needs it."""
    return socket.getfqdn().lower()


def _name_in(header: str) -> str:
    """In lower case, with no port or final dot. It is empty if the header is not a host."""
    match = _HOST.fullmatch(header.lower())
    return match[1] or match[2] if match else ""


def _is_address(name: str) -> bool:
    try:
        ip_address(name)
    except ValueError:
        return False
    return True
