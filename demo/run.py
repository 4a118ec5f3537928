"""Run the daemon on a folder, and let the sample trickle into it. `make demo` starts this."""

import shutil
import subprocess
import sys
import time
from pathlib import Path

import msgspec

from verblattice.cli.options import DEFAULT_HTTP
from verblattice.records.batch import Kind
from verblattice.store import queries
from verblattice.store.store import Store

HERE = Path(__file__).parent
WORK = Path(".demo")
LINES_AT_ONCE = 28


def main() -> int:
    shutil.rmtree(WORK, ignore_errors=True)
    inbox, store = WORK / "inbox", WORK / "store"
    inbox.mkdir(parents=True)
    options = ["--store", store, "--watch", inbox, "--language", "en", "--interval", "0.2"]
    options += ["--output", "table", "--http", "127.0.0.1:0", "--log-format", "json"]
    command = [sys.executable, "-m", "verblattice", "run", *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as daemon:
        try:
            url = wait_for_start(daemon)
            if url is None:
                return 1
            feed(inbox / "clauses.jsonl", store)
            print("\nThat was the sample. Read its entries on the page:")
            if sys.stdin.isatty() and sys.stdout.isatty():
                print(
                    f"\n    {url}/#verb=take\n\nThe daemon still watches {inbox}. Ctrl-C ends it."
                )
                relay_log(daemon)
            else:
                print(
                    f"\n    .venv/bin/verblattice serve --store {store}    # http://{DEFAULT_HTTP}"
                )
        except KeyboardInterrupt:
            pass
        finally:
            daemon.terminate()
    return 0


def wait_for_start(daemon: subprocess.Popen[bytes]) -> str | None:
    assert daemon.stderr
    for line in daemon.stderr:
        event = msgspec.json.decode(line) if line.startswith(b"{") else {"event": line.decode()}
        if event["event"] == "started":
            return str(event["http"])
        print(event["event"], file=sys.stderr)
    return None


def feed(target: Path, store: Path) -> None:
    lines = (HERE / "clauses.jsonl").read_bytes().splitlines(keepends=True)
    for start in range(0, len(lines), LINES_AT_ONCE):
        end = min(start + LINES_AT_ONCE, len(lines))
        print(f"\n── Clauses {start + 1} to {end} arrive ──", flush=True)
        with target.open("ab") as file:
            file.write(b"".join(lines[start:end]))
        for _ in range(120):
            time.sleep(1)
            with Store(store) as opened:
                heads = [head for _, head in queries.heads(opened, Kind.PVCC)]
            if sum(head.ranked.revision for head in heads if head.ranked) == end:
                break


def relay_log(daemon: subprocess.Popen[bytes]) -> None:
    assert daemon.stderr
    for line in daemon.stderr:
        print(line.decode(), end="", file=sys.stderr)


if __name__ == "__main__":
    sys.exit(main())
