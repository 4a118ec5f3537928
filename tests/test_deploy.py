"""The alert rules and the dashboard, on a real Prometheus."""

import json
import re
import subprocess
from urllib.parse import quote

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
