"""What `--help` shows."""

import re

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from verblattice.cli.main import app

COMMANDS = {"": get_command(app)} | get_command(app).commands


@pytest.mark.parametrize("name", COMMANDS)
def test_no_flag_seems_to_take_a_value(name):
    shown = CliRunner().invoke(app, [*name.split(), "--help"], env={"COLUMNS": "200"}).output
    assert re.search(r"--help +-h +Show this message", shown)
    assert "bool>" not in shown
