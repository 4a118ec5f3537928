"""Run the daemon on a folder, and let the sample trickle into it. `make demo` starts this."""

import json
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from pathlib import Path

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
            events = log_of(daemon)
            url = next((event["http"] for event in events if event["event"] == "started"), None)
            if url is None:
                return 1
            threading.Thread(target=list, args=(events,), daemon=True).start()
            feed(inbox / "clauses.jsonl", store)
            print("\nThat was the sample. Read its entries on the page:\n")
            if sys.stdin.isatty() and sys.stdout.isatty():
                print(f"    {url}/#verb=take\n\nThe daemon still watches {inbox}. Ctrl-C ends it.")
                daemon.wait()
            else:
                print(f"    .venv/bin/verblattice serve --store {store}    # http://{DEFAULT_HTTP}")
        except KeyboardInterrupt:
            pass
        finally:
            daemon.terminate()
            daemon.wait()
    return 0


def log_of(daemon: subprocess.Popen[bytes]) -> Iterator[dict[str, str]]:
    """Its events. All but the routine ones are shown as well."""
    for line in daemon.stderr or ():
        event = json.loads(line) if line.startswith(b"{") else {"event": line.decode().strip()}
        if event.get("level") != "info":
            print(event["event"], event.get("cause", ""), file=sys.stderr)
        yield event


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
                states = [state for _, state in queries.states(opened, Kind.PVCC)]
            if sum(state.ranked.revision for state in states if state.ranked) == end:
                break


if __name__ == "__main__":
    sys.exit(main())
