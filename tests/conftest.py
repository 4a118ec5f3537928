import os
import uuid

import pytest
from hypothesis import HealthCheck, settings

# Compiled kernels check no bounds, so the tests run on kernels that do.
os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")
os.environ.setdefault("PYTHONFAULTHANDLER", "1")
for variable in [name for name in os.environ if name.startswith("VERBLATTICE_")]:
    del os.environ[variable]

from tests.support import page as pages  # noqa: E402
from tests.support.cluster import Cluster, LocalKafka  # noqa: E402
from tests.support.data import shared  # noqa: E402
from tests.support.logged import logged, withdrawn  # noqa: E402
from tests.support.programs import Daemons, require  # noqa: E402
from verblattice import Corpus  # noqa: E402

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def compiled_kernels():
    """Once, here, so that no test's patience is spent on the compiler."""
    from verblattice.lattice import rare
    from verblattice.lattice.lattice import Lattice
    from verblattice.records.thresholds import Thresholds

    lattice = Lattice.empty()
    for run in (logged({"slots": {"a": str(n)}, "count": 3} for n in range(300)), withdrawn(1)):
        lattice.merge(run)
        lattice.rank(Thresholds())
    list(rare.ranked([], [], Thresholds()))


@pytest.fixture
def store(tmp_path):
    return tmp_path / "store"


@pytest.fixture
def daemons(tmp_path):
    with Daemons(tmp_path) as started:
        yield started


@pytest.fixture(scope="session")
def broker(tmp_path_factory):
    require("java", "mvn")
    with LocalKafka(tmp_path_factory.mktemp("kafka")) as running:
        yield running


@pytest.fixture
def cluster(broker, daemons):
    """A deployment of its own on the shared broker."""
    broker.start()
    with Cluster(broker, f"t{uuid.uuid4().hex[:8]}.", daemons) as deployment:
        yield deployment


@pytest.fixture(scope="session")
def ewt(tmp_path_factory):
    corpus = Corpus(tmp_path_factory.mktemp("ewt"))
    corpus.ingest(*sorted(shared("ud").glob("en_ewt-*")), language="en")
    return corpus


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """A server on the page's corpus. Nothing may change its store."""
    folder = tmp_path_factory.mktemp("site")
    pages.fill(folder / "store", folder)
    with Daemons(folder) as started:
        yield pages.serve(started, folder / "store")


@pytest.fixture(scope="module")
def browser():
    with pages.chromium() as launched:
        yield launched


@pytest.fixture
def page(browser):
    with pages.watched_page(browser) as opened:
        yield opened
