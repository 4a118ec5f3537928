"""The manual's examples run, and its lists are whole."""

import re
import shutil

import pytest
from typer.main import get_command

from tests.support.data import REPOSITORY
from verblattice.cli.main import app
from verblattice.consumers.messages import MessageReader
from verblattice.pipeline.metrics import Metrics
from verblattice.records.intake import DECODERS
from verblattice.records.profile import Profile

PAGES = [
    REPOSITORY / "README.md",
    REPOSITORY / "CHANGELOG.md",
    *sorted((REPOSITORY / "docs").glob("*.md")),
]


def page(name):
    return (REPOSITORY / "docs" / f"{name}.md").read_text()


def test_the_python_example(tmp_path, monkeypatch, capsys):
    shutil.copytree(REPOSITORY / "demo", tmp_path / "demo")
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"```python\n(.*?)```", page("getting-started"), re.DOTALL)[1], {})
    assert "take + SBJ + OBJ:part + in 7" in capsys.readouterr().out


def test_the_example_records():
    for topic, record in zip(
        DECODERS, re.findall(r"```json\n(.*)\n```", page("records")), strict=True
    ):
        (intake,) = MessageReader(topic, Profile("en"), 1).read(record.encode())
        assert (len(getattr(intake, topic)), intake.problems) == (1, [])


def test_every_metric_alert_and_option_is_described():
    operations = page("operations")
    for family in Metrics().registry.collect():
        if family.name.startswith("verblattice_"):
            assert f"`{family.name.removeprefix('verblattice_')}" in operations
            assert family.documentation in operations
    for alert in re.findall(
        r"alert: (\w+)", (REPOSITORY / "deploy/prometheus/alerts.yml").read_text()
    ):
        assert f"`{alert}`" in operations
    for option in get_command(app).commands["run"].params:
        assert f"`{option.opts[0]}`" in page("configuration")


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    for name, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", path.read_text()):
        target = path.parent / name if name else path
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", one).replace(" ", "-") for one in headings]
