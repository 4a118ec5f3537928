"""A real broker and daemons on it, for the benchmarks that need them."""

import shutil
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from benchmarks.harness import Bench, SkipError
from tests.support.cluster import Cluster, LocalKafka
from tests.support.programs import Daemon, Daemons
from verblattice.records.batch import Kind
from verblattice.store import queries
from verblattice.store.store import Store
from verblattice.store.verb_state import VerbState

PAUSE = 0.2
"""Between looks at a daemon's metrics, which take their time from the same cores."""


@contextmanager
def deployment(bench: Bench) -> Iterator[Cluster]:
    if not (shutil.which("java") and shutil.which("mvn")):
        raise SkipError("needs Java and Maven")
    with (
        tempfile.TemporaryDirectory(dir=bench.folder) as folder,
        LocalKafka(Path(folder)) as broker,
        Daemons(Path(folder), quiet=True) as daemons,
        Cluster(broker, f"b{uuid.uuid4().hex[:8]}.", daemons) as cluster,
    ):
        yield cluster


def daemon_with_defaults(cluster: Cluster, *options: object) -> Daemon:
    return cluster.daemons.start("--store", store_of(cluster), *cluster.options, *options)


def processes(daemon: Daemon) -> list[Path]:
    """The daemon's, and its helpers', folders under /proc."""
    found = [Path(f"/proc/{daemon.process.pid}")]
    for thread in (found[0] / "task").iterdir():
        with suppress(FileNotFoundError, ProcessLookupError):  # Threads come and go.
            found += [Path("/proc", pid) for pid in (thread / "children").read_text().split()]
    return found


def private_memory(daemon: Daemon) -> int:
    """Without the store's mapped pages, which the kernel takes back at will."""
    statuses = ((process / "status").read_text() for process in processes(daemon))
    return sum(int(status.split("RssAnon:")[1].split()[0]) * 1024 for status in statuses)


def open_files(daemon: Daemon) -> int:
    return sum(len(list((process / "fd").iterdir())) for process in processes(daemon))


def cpu_seconds(*folders: Path) -> float:
    """Of some `processes`."""
    fields = ((process / "stat").read_text().rpartition(")")[2].split() for process in folders)
    return sum(int(stat[11]) + int(stat[12]) for stat in fields) / 100


def store_of(cluster: Cluster) -> Path:
    return cluster.daemons.folder / f"{cluster.prefix}store"


def _states(cluster: Cluster) -> dict[str, VerbState]:
    with Store(store_of(cluster)) as store:
        return {key.verb: state for key, state in queries.states(store, Kind.PVCC)}


def stored_revisions(cluster: Cluster) -> dict[str, int]:
    """The records in each verb's log, whether or not the worker has ranked them yet."""
    return {verb: state.records for verb, state in _states(cluster).items()}


def stored_clauses(cluster: Cluster) -> int:
    return sum(stored_revisions(cluster).values())


def published_clauses(cluster: Cluster) -> int:
    """A list is stored only once it has been published."""
    return sum(state.ranked.revision for state in _states(cluster).values() if state.ranked)
