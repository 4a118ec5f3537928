"""The files in deploy/: the rules and the dashboard on a real Prometheus, and the local Kafka."""

import json
import os
import re
import subprocess
from urllib.parse import quote

import pytest

from tests.support.cluster import RUN, Cluster, ThreeNodes, answers, distinct_ports
from tests.support.data import REPOSITORY, random_clauses
from tests.support.programs import eventually, free_port, get, require

PROMETHEUS = REPOSITORY / "deploy" / "prometheus"


def test_the_rules():
    require("promtool")
    subprocess.run(["promtool", "check", "config", "prometheus.yml"], cwd=PROMETHEUS, check=True)
    subprocess.run(["promtool", "test", "rules", "alerts.test.yml"], cwd=PROMETHEUS, check=True)


def test_every_query_finds_the_daemons_metrics(cluster, tmp_path):
    require("prometheus")
    daemon, address = cluster.daemon().ready(), f"127.0.0.1:{free_port()}"
    rules = (PROMETHEUS / "alerts.yml").read_text()
    config = (PROMETHEUS / "prometheus.yml").read_text().replace("15s", "1s")
    (tmp_path / "alerts.yml").write_text(rules)
    (tmp_path / "prometheus.yml").write_text(config.replace("daemon:9471", daemon.url[7:]))
    panels = json.loads((REPOSITORY / "deploy/grafana/dashboard.json").read_text())["panels"]
    queries = {t["expr"].replace("$__rate_interval", "1m") for p in panels for t in p["targets"]}
    queries |= set(re.findall(r"verblattice_\w+", rules))

    def has_values(query):
        status, body = get(f"http://{address}/api/v1/query?query={quote(query)}")
        assert status != 400, body
        results = json.loads(body)["data"]["result"] if status == 200 else []
        return results and all(result["value"][1] != "NaN" for result in results)

    def all_answered():
        cluster.send("clauses", [random_clauses(len(queries), 20)])
        queries.difference_update([query for query in queries if has_values(query)])
        return not queries

    command = ["prometheus", "--config.file=prometheus.yml", f"--web.listen-address={address}"]
    with subprocess.Popen([*command, "--storage.tsdb.path=data"], cwd=tmp_path) as prometheus:
        try:
            eventually(all_answered)
        finally:
            prometheus.kill()
            assert not queries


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
