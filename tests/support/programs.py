"""The product's commands, run as users run them."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.request
import warnings
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

import msgspec
import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.support.data import as_lists
from verblattice import Corpus

COMMAND = [sys.executable, "-m", "verblattice"]
_direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
CRASHING = str(Path(__file__).parent / "crashing")


def lacking(what):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(what)


def require(*programs):
    for program in programs:
        if not shutil.which(program):
            lacking(f"needs {program} on the PATH")


def require_model(name):
    if not find_spec(name):
        lacking(f"needs {name}: run `make models`")
    return f"spacy:{name}"


def cli(*arguments, status=0, **options):
    command = [*COMMAND, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=150, **options)
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == status, done.stderr
    return done


def records(*arguments):
    return [
        json.loads(line) for line in cli(*arguments, "--output", "jsonl").stdout.split("\n")[:-1]
    ]


def stored_lists(store):
    with warnings.catch_warnings(action="ignore"):
        return as_lists(msgspec.to_builtins(Corpus(store).pvccs()))


def eventually(condition, seconds=60, pause=0.05):
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, f"still false after {seconds} s"
        time.sleep(pause)
    return outcome


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def get(url, **headers):
    try:
        with _direct.open(urllib.request.Request(url, headers=headers), timeout=60) as response:
            return response.status, response.read().decode()
    except urllib.error.HTTPError as error:
        return error.code, error.read().decode()
    except OSError:
        return None, ""


class Daemon:
    def __init__(self, files, arguments, command=COMMAND, subcommand="run", **options):
        self.url = f"http://127.0.0.1:{free_port()}"
        self._out, self._log = files.with_suffix(".out"), files.with_suffix(".log")
        command = [*command, subcommand, "--http", self.url[7:], *map(str, arguments)]
        with self._out.open("w") as out, self._log.open("w") as log:
            self.process = subprocess.Popen(
                command, stdout=out, stderr=log, start_new_session=True, **options
            )

    @property
    def log(self):
        return self._log.read_text()

    @property
    def updates(self):
        return [json.loads(line) for line in self._out.read_text().split("\n")[:-1]]

    def is_ready(self):
        assert self.process.poll() is None, self.log
        return get(f"{self.url}/readyz")[0] == 200

    def ready(self):
        try:
            eventually(self.is_ready)
        except AssertionError as error:
            error.add_note(self._where_it_hangs())
            raise
        return self

    def _where_it_hangs(self):
        """Ends it: on this signal, the fault handler prints the stack of each thread."""
        reasons = get(f"{self.url}/readyz")[1]
        self.signal(signal.SIGABRT)
        self.process.wait()
        return f"{reasons}\n{self.log}"

    def metric(self, name, **labels):
        families = text_string_to_metric_families(get(f"{self.url}/metrics")[1])
        return sum(
            sample.value
            for family in families
            for sample in family.samples
            if sample.name == f"verblattice_{name}" and labels.items() <= sample.labels.items()
        )

    def signal(self, number):
        """To the daemon and its helper processes, as a frozen or failing machine would."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, number)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        self.process.terminate()
        assert self.process.wait(30) == 0, self.log
        assert "Traceback" not in self.log, self.log

    def last_words(self):
        assert self.process.wait(60) == 1, self.log
        assert "Traceback" not in self.log, self.log
        return self.log.splitlines()[-1]


class Daemons:
    def __init__(self, folder, quiet=False):
        self.folder, self.started, self._quiet = folder, [], quiet

    def start(self, *arguments, **options):
        self.started.append(
            Daemon(self.folder / f"daemon{len(self.started)}", arguments, **options)
        )
        return self.started[-1]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for daemon in self.started:
            daemon.signal(signal.SIGKILL)
            daemon.process.wait()
            if not self._quiet:
                print(daemon.log[-3000:])
