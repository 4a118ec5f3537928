"""TLS and SCRAM, on a broker of their own."""

import os
import subprocess

import pytest
from kafka.admin import ScramMechanism, UserScramCredentialUpsertion

from tests.support.cluster import Cluster, LocalKafka
from tests.support.data import oracle_lists, random_clauses, write
from tests.support.programs import cli, eventually, free_port, get, require

PASSWORD = "correct horse, battery=staple"


@pytest.fixture(scope="module")
def secured(tmp_path_factory):
    require("java", "mvn", "openssl")
    folder, port = tmp_path_factory.mktemp("secured"), free_port()
    request = "openssl req -x509 -newkey rsa:2048 -nodes -days 2 -keyout key.pem -out ca.pem"
    names = "-subj /CN=broker -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(f"{request} {names}".split(), cwd=folder, check=True, capture_output=True)
    (folder / "both.pem").write_text(
        (folder / "key.pem").read_text() + (folder / "ca.pem").read_text()
    )
    broker = LocalKafka(folder)
    (folder / "extra.properties").write_text(
        f"listeners=PLAINTEXT://{broker.address},SASL_SSL://127.0.0.1:{port},"
        f"CONTROLLER://127.0.0.1:{broker.controller_port}\n"
        "ssl.keystore.type=PEM\nssl.keystore.location=both.pem\n"
        "sasl.enabled.mechanisms=SCRAM-SHA-512\n"
        "listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config="
        "org.apache.kafka.common.security.scram.ScramLoginModule required;\n"
    )
    with broker:
        yield broker, ["--kafka", f"127.0.0.1:{port}", "--sasl-user", "lexi"], folder / "ca.pem"


def test_tls_and_scram(secured, daemons, tmp_path):
    broker, login, authority = secured
    clauses = random_clauses(41, 200)
    with Cluster(broker, "verblattice.", daemons) as cluster:
        user = UserScramCredentialUpsertion("lexi", ScramMechanism.SCRAM_SHA_512, PASSWORD)
        cluster.admin().alter_user_scram_credentials([user])
        (tmp_path / "secret").write_text(PASSWORD + "\n")
        trusting = [*login, "--tls-ca", authority]
        daemon = cluster.daemon(*trusting, "--sasl-password-file", tmp_path / "secret").ready()

        send = ["send", write(tmp_path / "in", clauses)]
        right, wrong = (
            os.environ | {"VERBLATTICE_SASL_PASSWORD": p} for p in (PASSWORD, PASSWORD + "!")
        )
        refused = cli(*send, *trusting, env=wrong, status=1).stderr
        assert "password" in refused
        untrusted = cli(*send, *login, "--tls", env=right, status=1).stderr
        assert "certificate" in untrusted
        cli(*send, *trusting, env=right)
        cluster.await_lists(oracle_lists(clauses))

        waiting = cluster.daemon(*trusting, store="b", env=wrong)
        eventually(lambda: "password" in get(f"{waiting.url}/readyz")[1])
        pages = [
            get(f"{d.url}/{page}")[1] for d in (daemon, waiting) for page in ("metrics", "readyz")
        ]
        assert "horse" not in "".join([refused, untrusted, daemon.log, waiting.log, *pages])
