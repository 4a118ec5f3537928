"""The check of a request's host name, on a real server."""

import socket

import pytest
from starlette.responses import PlainTextResponse
from starlette.routing import Route

from tests.support.programs import get
from verblattice.errors import VerblatticeError
from verblattice.web.server import serving

ROUTES = [Route("/{path:path}", lambda _: PlainTextResponse("the corpus"))]


def answered(address, hosts, requests):
    """Those of the requests, each a host and a path, that the server answers."""
    with serving(f"{address}:0", ROUTES, hosts) as url:
        url = url.replace("0.0.0.0", "127.0.0.1")
        answers = {
            one: get(f"{url}/{one.partition('/')[2]}", Host=one.partition("/")[0])
            for one in requests
        }
    for status, text in answers.values():
        assert (status, text) == (200, "the corpus") or (status == 400 and "--http-hosts" in text)
    return [one for one, (status, _) in answers.items() if status == 200]


@pytest.mark.parametrize("address", ["127.0.0.1", "0.0.0.0"])
def test_only_addresses_and_our_own_names_are_answered(address):
    ours = ["localhost:9471", "LocalHost.", "192.0.2.7:80", "[2001:db8::1]:9471", "[::1]"]
    ours += [socket.gethostname(), f"{socket.getfqdn()}:81"]
    others = ["rebound.example", "rebound.example/api/verbs", "rebound.example/metrics/../api"]
    others += [
        "localhost.rebound.example",
        "127.0.0.1.rebound.example:9471",
        "a@localhost",
        "*",
        "",
    ]
    assert answered(address, (), ours + others) == ours


def test_probes_are_answered_under_any_name_unless_on_loopback():
    probes = ["daemon:9471/metrics", "a.svc.example/healthz", "a.svc.example/readyz"]
    assert answered("0.0.0.0", (), [*probes, "daemon:9471/api/status"]) == probes
    assert answered("127.0.0.1", (), probes) == []


def test_an_operator_names_further_hosts():
    named = ["corpus.example", "daemon:9471", "a.b.lab.example"]
    others = ["a.corpus.example", "lab.example", "my-lab.example", ""]
    hosts = ["Corpus.Example:443", "daemon, *.lab.example,"]
    assert answered("0.0.0.0", hosts, named + others) == named
    assert answered("127.0.0.1", ["*"], named + others) == named + others
    with pytest.raises(VerblatticeError, match="takes names"):
        answered("127.0.0.1", ["https://corpus.example/"], [])
