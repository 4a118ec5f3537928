"""The files in deploy/: the rules and the dashboard on a real Prometheus, and the local Kafka."""

import json
import os
import re
import subprocess
import time
from contextlib import contextmanager, suppress
from math import isnan
from urllib.parse import quote

import pytest
import yaml
from typer.main import get_command

from tests.support.cluster import RUN, Cluster, ThreeNodes, answers, distinct_ports
from tests.support.data import REPOSITORY, random_clauses
from tests.support.programs import eventually, free_port, get, require
from verblattice.cli.main import app

PROMETHEUS = REPOSITORY / "deploy" / "prometheus"
RULES = (PROMETHEUS / "alerts.yml").read_text()
PANELS = json.loads((REPOSITORY / "deploy/grafana/dashboard.json").read_text())["panels"]
SERVICES = yaml.safe_load((REPOSITORY / "deploy/compose.yaml").read_text())["services"]


def test_the_rules():
    require("promtool")
    subprocess.run(["promtool", "check", "config", "prometheus.yml"], cwd=PROMETHEUS, check=True)
    subprocess.run(["promtool", "test", "rules", "alerts.test.yml"], cwd=PROMETHEUS, check=True)


@contextmanager
def prometheus_on(folder, daemon, replica):
    """Yields a function that gives a query's values, now or over the last five minutes."""
    require("prometheus")
    address = f"127.0.0.1:{free_port()}"
    config = (PROMETHEUS / "prometheus.yml").read_text().replace("15s", "1s")
    for name, server in (("daemon", daemon), ("replica", replica)):
        config = config.replace(f"{name}:9471", server.url.removeprefix("http://"))
    (folder / "prometheus.yml").write_text(config)
    (folder / "alerts.yml").write_text(RULES)

    def values(query, is_instant=True):
        now, query = time.time(), quote(query.replace("$__rate_interval", "1m"))
        asked = "query?" if is_instant else f"query_range?start={now - 300}&end={now}&step=1&"
        status, body = get(f"http://{address}/api/v1/{asked}query={query}")
        assert status != 400, body
        results = json.loads(body)["data"]["result"] if status == 200 else []
        return [float((one.get("value") or one["values"][-1])[1]) for one in results]

    command = ["prometheus", "--config.file=prometheus.yml", f"--web.listen-address={address}"]
    with subprocess.Popen([*command, "--storage.tsdb.path=data"], cwd=folder) as prometheus:
        try:
            yield values
        finally:
            prometheus.kill()


def replica_as_in_compose(cluster, store):
    service = SERVICES["replica"]
    subcommand, *more = (
        w.replace("kafka:19092", cluster.broker.address) for w in service["command"]
    )
    ours = {"VERBLATTICE_STORE": str(store), "VERBLATTICE_TOPIC_PREFIX": cluster.prefix}
    given = {name: re.sub(r"\$\{.*\}", "", text) for name, text in service["environment"].items()}
    return cluster.daemons.start(*more, subcommand=subcommand, env=os.environ | given | ours)


@pytest.mark.slow
def test_the_dashboard_on_a_daemon_that_runs_and_then_stops(cluster, tmp_path):
    daemon = cluster.daemon().ready()
    replica = replica_as_in_compose(cluster, tmp_path / "replica").ready()
    queries = {target["expr"] for panel in PANELS for target in panel["targets"]}
    queries |= set(re.findall(r"verblattice_\w+", RULES))

    def all_answered():
        cluster.send("clauses", [random_clauses(len(queries), 20)])
        found = {query: values(query) for query in queries}
        queries.difference_update(q for q, v in found.items() if v and not any(map(isnan, v)))
        return not queries

    def figures():
        """Grafana's stat panel shows the last value in the time range, however old that is."""
        targets = {p["title"]: p["targets"][0] for p in PANELS if p["type"] == "stat"}
        return {title: values(t["expr"], t.get("instant")) for title, t in targets.items()}

    def await_figures(*numbers):
        titles = "Daemons ready", "Replicas ready", "Shards owned"
        titles += "Oldest unpublished record", "Suspended verbs"
        expected = dict(zip(titles, numbers, strict=True))
        with suppress(AssertionError):
            eventually(lambda: figures() == expected)
        assert figures() == expected

    with prometheus_on(tmp_path, daemon, replica) as values:
        with suppress(AssertionError):
            eventually(all_answered)
        assert not queries
        await_figures([1], [1], [2], [0], [0])
        daemon.kill()
        await_figures([0], [1], [0], [], [])
        replica.stop()
        await_figures([0], [0], [0], [], [])


def test_compose_starts_every_service_after_a_reboot_and_prometheus_scrapes_ours():
    assert {service["restart"] for service in SERVICES.values()} == {"unless-stopped"}
    ports = [port for service in SERVICES.values() for port in service["ports"]]
    assert {port.split(":")[0] for port in ports} == {"127.0.0.1"}
    assert len({port.split(":")[1] for port in ports}) == len(ports)
    ours = {name: service for name, service in SERVICES.items() if "build" in service}
    assert len({service["volumes"][0] for service in ours.values()}) == len(ours) == 2
    jobs = yaml.safe_load((PROMETHEUS / "prometheus.yml").read_text())["scrape_configs"]
    assert [job["static_configs"][0]["targets"] for job in jobs] == [[f"{n}:9471"] for n in ours]
    for service in ours.values():
        command = get_command(app).commands[service.get("command", ["run"])[0]]
        assert set(service["environment"]) <= {option.envvar for option in command.params}


@pytest.mark.slow
def test_three_nodes_keep_every_record_while_one_is_frozen_or_killed(tmp_path, daemons):
    require("java", "mvn")
    with ThreeNodes(tmp_path) as brokers, Cluster(brokers, "", daemons) as cluster:
        admin, sent = cluster.admin(), []
        admin.create_topics({"safe": {"num_partitions": 3, "replication_factor": 3}, "plain": {}})
        cluster.send("plain", [0])
        copies = {
            t["name"]: len(t["partitions"][0]["replica_nodes"]) for t in admin.describe_topics()
        }
        assert copies == {"safe": 3, "plain": 1, "__consumer_offsets": 3, "__transaction_state": 3}

        def old_and_new_clients_work():
            for producer in (None, cluster.producer()):
                sent.extend(more := range(len(sent), len(sent) + 30))
                cluster.send("safe", more, producer)
            eventually(lambda: sorted(cluster.values("safe")) == sent)

        old_and_new_clients_work()
        leader = admin.describe_metadata_quorum()["topics"][0]["partitions"][0]["leader_id"]
        brokers.nodes[leader - 1].freeze()
        old_and_new_clients_work()
        brokers.start()
        brokers.nodes[leader - 2].stop(kill=True)
        old_and_new_clients_work()
        brokers.nodes[leader - 2].start()
        old_and_new_clients_work()


@pytest.mark.slow
def test_one_command_runs_three_nodes_and_ends_them(tmp_path):
    require("java", "mvn")
    ports = list(map(str, distinct_ports(6)))
    addresses = [f"127.0.0.1:{port}" for port in ports[:3]]
    environment = os.environ | {"CONTROLLER_PORT": ",".join(ports[3:])}
    command = [RUN, "--three", ",".join(ports[:3]), tmp_path]
    with subprocess.Popen(command, env=environment) as all_three:
        try:
            eventually(lambda: all(map(answers, addresses)), 300)
        finally:
            all_three.terminate()
    assert not any(map(answers, addresses))
    alone = subprocess.run([RUN, ports[0], tmp_path], capture_output=True, text=True, timeout=60)
    assert (alone.returncode, "add --three" in alone.stderr) == (1, True)
