"""The HTTP server, on a thread of its own."""

import socket
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from ipaddress import ip_address

import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.routing import BaseRoute

from verblattice.errors import VerblatticeError
from verblattice.web.hosts import PROBES, HostCheck, host_patterns

HEADERS = [
    ("Content-Security-Policy", "default-src 'self'; img-src data:; frame-ancestors 'none'"),
    ("X-Content-Type-Options", "nosniff"),
]


@contextmanager
def serving(address: str, routes: Sequence[BaseRoute], hosts: Sequence[str] = ()) -> Iterator[str]:
    """Yields the server's URL. Without a host, it binds loopback.

    It answers to IP addresses, to the machine's own names, and to the names in `hosts`.
    """
    patterns = host_patterns(hosts)
    host, _, port = address.rpartition(":")
    host = host or "127.0.0.1"
    family = socket.AF_INET6 if host.startswith("[") else socket.AF_INET
    try:
        listener = socket.create_server((host.strip("[]"), int(port)), family=family)
    except (OSError, ValueError, OverflowError) as error:
        raise VerblatticeError(f"cannot serve HTTP on {address}: {error}; see --http") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    is_local = ip_address(listener.getsockname()[0]).is_loopback
    # Monitoring reaches a server under names that it cannot know. The probes hold no sentences.
    check = Middleware(HostCheck, [host.lower(), *patterns], () if is_local else PROBES)
    config = uvicorn.Config(
        Starlette(routes=routes, middleware=[check]),
        headers=HEADERS,
        log_config=None,
        access_log=False,
        lifespan="off",
        timeout_graceful_shutdown=1,
    )
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=([listener],), name="http", daemon=True)
    with listener:
        thread.start()
        try:
            yield f"http://{host}:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join(3)
