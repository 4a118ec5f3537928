"""A broker with an authorizer, and with the limits that managed services put on topics."""

import os
import subprocess
import uuid
from pathlib import Path

import pytest
from kafka.admin import (
    ACL,
    ACLOperation,
    ACLPermissionType,
    ACLResourcePatternType,
    ConfigResource,
    ResourcePattern,
    ResourceType,
)

from tests.support.cluster import Cluster, LocalKafka, distinct_ports
from tests.support.data import oracle_lists, random_clauses, write
from tests.support.programs import cli, eventually, require, stored_lists
from tests.support.stream import Stream

pytestmark = pytest.mark.slow

DOCUMENTED = {
    "TOPIC": ["CREATE", "DESCRIBE", "DESCRIBE_CONFIGS", "ALTER", "READ", "WRITE"],
    "GROUP": ["READ"],
    "TRANSACTIONAL_ID": ["WRITE"],
}


@pytest.fixture(scope="module")
def restricted(tmp_path_factory):
    require("java", "javac", "mvn")
    folder, (port,) = tmp_path_factory.mktemp("restricted"), distinct_ports(1)
    with LocalKafka(folder) as broker:  # It fetches the jars that the policy is compiled against.
        cache = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "verblattice"
        jar = max(cache.glob("kafka-*/kafka-clients-*.jar"))
    source = Path(__file__).parent / "support/policy/Managed.java"
    subprocess.run(["javac", "-cp", jar, "-d", folder / "plugins", source], check=True)
    broker.login_address = f"127.0.0.1:{port}"
    settings = {
        "listeners": f"PLAINTEXT://{broker.address},SASL_PLAINTEXT://{broker.login_address},"
        f"CONTROLLER://127.0.0.1:{broker.controller_port}",
        "listener.security.protocol.map": "CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT,"
        "SASL_PLAINTEXT:SASL_PLAINTEXT",
        "sasl.enabled.mechanisms": "PLAIN",
        "listener.name.sasl_plaintext.plain.sasl.jaas.config": "org.apache.kafka.common.security"
        '.plain.PlainLoginModule required user_lexi="secret";',
        "authorizer.class.name": "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
        "super.users": "User:ANONYMOUS",
        "create.topic.policy.class.name": "Managed",
    }
    (folder / "extra.properties").write_text("".join(f"{k}={v}\n" for k, v in settings.items()))
    (folder / "password").write_text("secret")
    with broker:
        yield broker


@pytest.fixture
def cluster(restricted, daemons):
    with Cluster(restricted, f"t{uuid.uuid4().hex[:8]}.", daemons) as deployment:
        yield deployment


def log_in(cluster, rights):
    """From now on, the product has only these."""
    acls = [
        ACL(
            "User:lexi",
            "*",
            ACLOperation[operation],
            ACLPermissionType.ALLOW,
            ResourcePattern(ResourceType[kind], cluster.prefix, ACLResourcePatternType.PREFIXED),
        )
        for kind, operations in rights.items()
        for operation in operations
    ]
    assert not cluster.admin().create_acls(acls)["failed"]
    cluster.options = [
        *("--kafka", cluster.broker.login_address, "--topic-prefix", cluster.prefix),
        *("--sasl-user", "lexi", "--sasl-mechanism", "PLAIN"),
        *("--sasl-password-file", cluster.broker.folder / "password"),
    ]


def test_the_documented_rights_are_enough(cluster, tmp_path):
    log_in(cluster, DOCUMENTED)
    clauses = random_clauses(3, 300)
    cluster.daemon().ready()
    cli("send", write(tmp_path / "clauses", clauses), *cluster.options)
    cluster.await_lists(oracle_lists(clauses))


def test_a_replica_needs_only_to_read(cluster, tmp_path):
    cluster.daemon().ready()
    stream = Stream(cluster).more()
    log_in(cluster, {"TOPIC": ["READ"]})
    cluster.replica().ready()
    eventually(lambda: stored_lists(tmp_path / "replica") == oracle_lists(stream.sent))


def test_the_missing_right_to_see_settings_is_named(cluster):
    log_in(cluster, DOCUMENTED | {"TOPIC": ["CREATE", "DESCRIBE", "ALTER", "READ", "WRITE"]})
    assert "grant DescribeConfigs" in cluster.daemon().last_words()


def test_no_daemon_runs_on_a_ledger_that_expires(cluster):
    log_in(cluster, DOCUMENTED)
    admin, ledger = cluster.admin(), cluster.prefix + "ledger"
    admin.create_topics({ledger: {"num_partitions": 3}}, wait_for_metadata=True)
    words = cluster.daemon().last_words()
    assert "could lose or refuse records" in words
    advice = words.partition(". Set ")[2].partition(" on it")[0]
    settings = dict(pair.split("=") for pair in advice.split(", "))
    assert settings["retention.ms"] == "-1"
    admin.alter_configs([ConfigResource("TOPIC", ledger, settings)])
    cluster.daemon().ready()


@pytest.mark.parametrize(("service", "segment"), [("confluent", 50 * 2**20), ("msk", 2**30)])
def test_a_managed_service_takes_our_topics(restricted, daemons, service, segment):
    with Cluster(restricted, f"{service}.", daemons) as cluster:
        cluster.daemon().ready()
        Stream(cluster).more().settles()
        settings = cluster.settings("pvcc.entries")
        assert int(settings["segment.bytes"]) == segment
        assert int(settings["max.message.bytes"]) == 2**23


def test_a_refusal_is_given_with_its_reason(restricted, daemons):
    with Cluster(restricted, "strict.", daemons) as cluster:
        assert "Nothing is kept for ever" in cluster.daemon().last_words()
