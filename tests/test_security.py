"""Mutual TLS and each SASL mechanism, on a broker of their own with several listeners."""

import os
import subprocess
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from types import SimpleNamespace
from typing import get_args

import pytest
from kafka import KafkaAdminClient
from kafka.admin import ScramMechanism, UserScramCredentialUpsertion

from tests.support.cluster import Cluster, LocalKafka, distinct_ports
from tests.support.data import oracle_lists, random_clauses, write
from tests.support.programs import cli, eventually, get, require
from verblattice.kafka.broker import Mechanism

pytestmark = pytest.mark.slow

PASSWORD = "correct horse, battery=staple"
USERS = {"PLAIN": "plain", "SCRAM-SHA-256": "lexi256", "SCRAM-SHA-512": "lexi512"}
"""Each has only its own mechanism, so a login proves which one was used."""
LISTENERS = {"mutual": "SSL", "secret": "SASL_SSL", "clear": "SASL_PLAINTEXT"}
MODULES = "org.apache.kafka.common.security"


def certify(folder, name, *more):
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
    files = f"-keyout {name}.key -out {name}.pem -subj /CN={name}"
    command = [*request.split(), *files.split(), *more]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    key, certificate = ((folder / f"{name}.{kind}").read_text() for kind in ("key", "pem"))
    (folder / f"{name}.both").write_text(key + certificate)


@pytest.fixture(scope="module")
def secured(tmp_path_factory):
    require("java", "mvn", "openssl")
    folder, signed = tmp_path_factory.mktemp("secured"), ("-CA", "ca.pem", "-CAkey", "ca.key")
    certify(folder, "ca", "-addext", "keyUsage=keyCertSign")
    certify(folder, "broker", *signed, "-addext", "subjectAltName=IP:127.0.0.1")
    certify(folder, "client", *signed)
    certify(folder, "stranger")
    broker, ports = LocalKafka(folder), distinct_ports(len(LISTENERS))
    addresses = {name: f"127.0.0.1:{port}" for name, port in zip(LISTENERS, ports, strict=True)}
    scram = f"{MODULES}.scram.ScramLoginModule required;"
    settings = {
        "listeners": f"PLAINTEXT://{broker.address},CONTROLLER://127.0.0.1:{broker.controller_port}"
        + "".join(f",{name.upper()}://{address}" for name, address in addresses.items()),
        "listener.security.protocol.map": "CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT"
        + "".join(f",{name.upper()}:{protocol}" for name, protocol in LISTENERS.items()),
        "ssl.keystore.type": "PEM",
        "ssl.keystore.location": "broker.both",
        "ssl.truststore.type": "PEM",
        "ssl.truststore.location": "ca.pem",
        "listener.name.mutual.ssl.client.auth": "required",
        "listener.name.secret.sasl.enabled.mechanisms": ",".join(USERS),
        "listener.name.secret.plain.sasl.jaas.config": f"{MODULES}.plain.PlainLoginModule "
        f'required user_plain="{PASSWORD}";',
        "listener.name.secret.scram-sha-256.sasl.jaas.config": scram,
        "listener.name.secret.scram-sha-512.sasl.jaas.config": scram,
        "listener.name.clear.sasl.enabled.mechanisms": "SCRAM-SHA-512",
        "listener.name.clear.scram-sha-512.sasl.jaas.config": scram,
    }
    (folder / "extra.properties").write_text("".join(f"{k}={v}\n" for k, v in settings.items()))
    (folder / "right").write_text(PASSWORD + "\n")
    (folder / "wrong").write_text(PASSWORD + "!\n")
    with broker:
        with closing(KafkaAdminClient(bootstrap_servers=broker.address)) as admin:
            for bits in (256, 512):
                mechanism = ScramMechanism[f"SCRAM_SHA_{bits}"]
                user = UserScramCredentialUpsertion(f"lexi{bits}", mechanism, PASSWORD)
                admin.alter_user_scram_credentials([user])
        yield SimpleNamespace(broker=broker, folder=folder, addresses=addresses)


@pytest.fixture
def cluster(secured, daemons, monkeypatch):
    """Its own clients use the open listener. The product runs among the keys and passwords."""
    monkeypatch.chdir(secured.folder)
    with Cluster(secured.broker, f"t{uuid.uuid4().hex[:8]}.", daemons) as deployment:
        yield deployment


def login(mechanism, password="right", user=None):
    who = f"--sasl-user {user or USERS[mechanism]} --sasl-password-file {password}"
    return f"--sasl-mechanism {mechanism} {who}"


def options(secured, way):
    listener, *more = way.split()
    return ["--kafka", secured.addresses[listener], *more]


TLS = "--tls-ca ca.pem"
WAYS_IN = {
    **{mechanism: f"secret {TLS} {login(mechanism)}" for mechanism in get_args(Mechanism)},
    "mutual TLS": f"mutual {TLS} --tls-certificate client.pem --tls-key client.key",
    "SASL without TLS": f"clear {login('SCRAM-SHA-512')}",
}
REFUSED = {
    **{
        f"wrong password for {mechanism}": (f"secret {TLS} {login(mechanism, 'wrong')}", "password")
        for mechanism in get_args(Mechanism)
    },
    "another mechanism's user": (f"secret {TLS} {login('SCRAM-SHA-256', user='lexi512')}", "user"),
    "a mechanism that is not enabled": (f"clear {login('SCRAM-SHA-256')}", "mechanism"),
    "no login": (f"secret {TLS}", "SASL"),
    "no TLS": (f"secret {login('SCRAM-SHA-512')}", "--tls"),
    "an untrusted broker": (f"secret --tls {login('PLAIN')}", "certificate"),
    "no certificate": (f"mutual {TLS}", "--tls-certificate"),
    "a stranger's certificate": (
        f"mutual {TLS} --tls-certificate stranger.both",
        "--tls-certificate",
    ),
    "another's key": (f"mutual {TLS} --tls-certificate client.pem --tls-key stranger.key", "key"),
}


@pytest.mark.parametrize("way", WAYS_IN.values(), ids=WAYS_IN)
def test_records_go_in_and_lists_come_out(secured, cluster, tmp_path, way):
    clauses, way = random_clauses(41, 200), options(secured, way)
    daemon = cluster.daemon(*way).ready()
    cli("send", write(tmp_path / "in", clauses), *cluster.options, *way)
    cluster.await_lists(oracle_lists(clauses))
    assert "horse" not in daemon.log + get(f"{daemon.url}/metrics")[1]


def test_wrong_credentials_are_refused_with_their_cause(secured, cluster, tmp_path):
    send = ["send", write(tmp_path / "in", random_clauses(41, 5)), *cluster.options]

    def refusal(case):
        return cli(*send, *options(secured, REFUSED[case][0]), status=1).stderr

    # Each waits out its time to connect, so they wait together.
    with ThreadPoolExecutor(3) as pool:
        said = dict(zip(REFUSED, pool.map(refusal, REFUSED), strict=True))
    assert {case: text for case, text in said.items() if REFUSED[case][1] not in text} == {}
    assert "horse" not in "".join(said.values())
    assert not [name for name in cluster.admin().list_topics() if name.startswith(cluster.prefix)]


def test_a_daemon_with_a_wrong_password_waits_and_says_why(secured, cluster):
    way = options(secured, f"secret {TLS} --sasl-user lexi512")
    waiting = cluster.daemon(*way, env=os.environ | {"VERBLATTICE_SASL_PASSWORD": PASSWORD + "!"})
    eventually(lambda: "password" in get(f"{waiting.url}/readyz")[1])
    pages = [get(f"{waiting.url}/{page}")[1] for page in ("metrics", "readyz")]
    assert "horse" not in "".join([waiting.log, *pages])
    cluster.daemon(
        *way, store="b", env=os.environ | {"VERBLATTICE_SASL_PASSWORD": PASSWORD}
    ).ready()
