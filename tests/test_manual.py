"""Each page's commands, run as they are written, in a folder that has the files they name."""

import gzip
import re
import shlex
import shutil
from pathlib import Path

import pytest

from tests.support.data import REPOSITORY, shared, write
from tests.support.programs import cli, eventually, get, require_model
from tests.support.texts import as_document, as_text, random_sentences, save
from tests.support.trees import conllu
from tests.test_docs import PAGES
from tests.test_idioms import candidate
from tests.test_translations import TAKE_OFF, TAKE_PART
from verblattice import Corpus

pytestmark = pytest.mark.slow

COMMAND = re.compile(r"^    verblattice (.*)", re.MULTILINE)
WAKE_UP = (
    "{n}/PROPN/2/nsubj woke=wake/VERB/0/root up/ADP/2/compound:prt",
    "{n}/PROPN/2/nsubj despertó=despertar/VERB/0/root",
    "1-1 2-1",
)
SENTENCES = random_sentences(31, 600)
TEXT = [said._replace(object="decision") for said in SENTENCES[:20]] + SENTENCES[20:400]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(REPOSITORY / "demo", "demo")
    for name in ("texts", "news", "inbox", "UD_English-EWT"):
        Path(name).mkdir()
    for name in ("corpus.conllu", "text.conllu", "UD_English-EWT/a.conllu", "inbox/a.conllu"):
        save(Path(name), TEXT)
    for n, name in enumerate(("news/good", "news/bad", "old-export", "new-export")):
        save(Path(f"{name}.conllu"), SENTENCES[400 + 50 * n :][:50])
    Path("corpus.conllu.gz").write_bytes(gzip.compress(as_text(TEXT).encode()))
    Path("texts/a.txt").write_text("The farmer took part in the race. We took care of it.")
    Path("corrections.tsv").write_text("duck\tgoose\n")
    Path("idioms.txt").write_text("break ice\n")
    Path("my-dictionary.txt").write_text("wake up\n")
    write(Path("candidates.jsonl"), [candidate("jokes/NOUN *break/VERB the/DET *ice/NOUN")])
    pairs = [(kind, f"N{n}") for kind in (TAKE_PART, TAKE_OFF, WAKE_UP) for n in range(6)]
    for side, name in enumerate(("en.conllu", "es.conllu")):
        Path(name).write_text(conllu(*(kind[side].format(n=n) for kind, n in pairs)))
    Path("en-es.align").write_text("".join(kind[2] + "\n" for kind, _ in pairs))
    return tmp_path


def arguments_of(line, cluster):
    arguments = []
    for word in shlex.split(line, comments=True):
        arguments += sorted(Path().glob(word)) if "*" in word else [word]
    if "--kafka" in arguments:
        at = arguments.index("--kafka")
        arguments[at : at + 2] = cluster.options
    return arguments


@pytest.mark.parametrize(
    "page", [page for page in PAGES if COMMAND.search(page.read_text())], ids=lambda p: p.stem
)
def test_the_commands_of_a_page(page, folder, cluster, daemons):
    require_model("en_core_web_sm")
    if page.stem not in ("README", "getting-started"):
        news = as_document("a", TEXT[::2], genre="news", date=2001)
        fiction = as_document("b", TEXT[1::2], genre="fiction", date=2002)
        known = save(folder / "known", news, fiction), "old-export.conllu"
        Corpus("english").ingest(*known, language="en")
    for line in COMMAND.findall(page.read_text()):
        command, *arguments = arguments_of(line, cluster)
        if command in ("run", "serve"):
            daemon = daemons.start(*arguments, subcommand=command)
            assert eventually(lambda: get(daemon.url)[0]) == 200, line  # noqa: B023
            if "--kafka" not in line:
                daemon.stop()
        elif command == "subscribe":
            cli("send", "demo/clauses.jsonl", *cluster.options)
            once = command, *arguments, "--once"
            assert eventually(lambda: cli(*once).stdout), line  # noqa: B023
        else:
            done = cli(command, *arguments)
            assert done.stdout or done.stderr or Path(arguments[0]).read_text(), line


def test_the_readmes_entry_is_a_real_one(store):
    cli("ingest", *sorted(shared("ud").glob("en_ewt-*")), "--language", "en", "--store", store)
    entry = cli("entry", "take", "--store", store).stdout.splitlines()
    shown = re.search(r"```text\n(.*?)```", PAGES[0].read_text(), re.DOTALL)[1].splitlines()
    assert [line for line in shown if line not in entry] == []
