"""The encoder method, on the real models."""

import os
import shutil
from pathlib import Path

import numpy as np
import onnxruntime
import pytest
from huggingface_hub import hf_hub_download, snapshot_download
from tokenizers import Tokenizer

from benchmarks.fit_idioms import labelled
from tests.support.data import random_clauses, shared, write
from tests.support.programs import cli, eventually, get
from tests.support.trees import conllu
from tests.test_idioms import candidate
from verblattice import Corpus, VerblatticeError, validate
from verblattice.formats.idiom_models import FILES, fetched, load
from verblattice.idioms.encoder import Encoder
from verblattice.idioms.models import ENGLISH

TAGS = {"V": "VERB", "N": "NOUN", "A": "ADJ"}

# Written for these tests, and model-labelled. The first of each pair is idiomatic.
ENGLISH_USES = {
    "bite the bullet": (
        "The board/N finally *bit/V *the *bullet/N and cut/V the budget/N .",
        "The dog/N *bit/V *the *bullet/N and chipped/V a tooth/N on the brass/N .",
    ),
    "miss the boat": (
        "Investors/N who waited/V have *missed/V *the *boat/N on this opportunity/N .",
        "We *missed/V *the *boat/N and slept/V at the harbour/N until the next ferry/N .",
    ),
    "drop the ball": (
        "The ministry/N *dropped/V *the *ball/N on pension/N reform/N .",
        "The goalkeeper/N *dropped/V *the *ball/N and the striker/N kicked/V it into the net/N .",
    ),
    "pull the plug": (
        "The network/N *pulled/V *the *plug/N on the project/N after poor/A results/N .",
        "She *pulled/V *the *plug/N and the bath/N water/N drained/V away .",
    ),
    "hold water": (
        "His argument/N does not *hold/V *water/N , the judge/N said/V .",
        "The clay/N pots/N *hold/V *water/N for the plants/N in summer/N .",
    ),
}
SPANISH_USES = {
    "partir la mandarina en gajos": (
        "Si me mientes/V , te *parto/V *tu *mandarina/N *en *gajos/N , me dijo/V mi amigo/N",
        "Pela/V la fruta/N , *parte/V *la *mandarina/N *en *gajos/N y ponla/V en el plato/N .",
    ),
    "tirar la toalla": (
        "El candidato/N *tiró/V *la *toalla/N tras perder/V las elecciones/N .",
        "Salió/V de la ducha/N y *tiró/V *la *toalla/N mojada/A al suelo/N .",
    ),
    "meter la pata": (
        "El ministro/N *metió/V *la *pata/N en su discurso/N .",
        "El gato/N *metió/V *la *pata/N en el agua/N del cubo/N .",
    ),
}


def as_file(path, uses):
    def tagged(word):
        form, _, tag = word.partition("/")
        return f"{form}/{TAGS.get(tag, 'X')}"

    texts = (
        (idiom, " ".join(map(tagged, t.split()))) for idiom, pair in uses.items() for t in pair
    )
    return write(path, [candidate(text, n, idiom) for n, (idiom, text) in enumerate(texts)])


def mistakes(verdicts):
    return [v.text for v in verdicts if v.verdict != ("idiomatic", "literal")[v.id % 2]]


def test_english_needs_no_store_and_no_other_candidates(tmp_path):
    verdicts = validate(as_file(tmp_path / "in", ENGLISH_USES), language="en")
    assert len(mistakes(verdicts)) <= 2
    assert {verdict.method for verdict in verdicts} == {"encoder"}
    first = as_file(tmp_path / "first", {"bite the bullet": ENGLISH_USES["bite the bullet"][:1]})
    assert validate(first, language="en") == verdicts[:1]
    header, line = cli("validate", first, "--language", "en").stdout.splitlines()
    assert header.split() == ["id", "verdict", "score", "idiom", "sentence"]
    assert "finally [bit] [the] [bullet] and" in line


@pytest.mark.slow
def test_spanish_with_the_papers_example(tmp_path):
    verdicts = validate(as_file(tmp_path / "in", SPANISH_USES), language="es")
    assert verdicts[0].verdict == "idiomatic"
    assert len(mistakes(verdicts)) <= 1


@pytest.mark.slow
def test_a_floor_on_german_which_no_weight_was_fitted_to():
    shared("idioms")
    candidates, labels, is_balanced = labelled("de-colf")
    some = np.flatnonzero(is_balanced)[::4]
    assert (
        np.mean((np.array(load("de").log_odds([candidates[n] for n in some])) > 0) == labels[some])
        > 0.72
    )


@pytest.mark.slow
def test_our_graph_gives_what_the_published_export_does():
    folder = snapshot_download("sentence-transformers/all-MiniLM-L6-v2", allow_patterns=FILES)
    words = "the cow kicked the bucket and spilled the milk".split()
    ours = Encoder(Path(folder), [6]).states(words)[0]
    numbers = np.array(
        [Tokenizer.from_file(f"{folder}/tokenizer.json").compile().encode(" ".join(words)).ids]
    )
    numbers = numbers[:, : len(words) + 2]
    given = {"input_ids": numbers, "attention_mask": numbers * 0 + 1, "token_type_ids": numbers * 0}
    export = onnxruntime.InferenceSession(
        hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx")
    )
    theirs = export.run(None, given)[0][0, 1:-1]
    assert min(np.corrcoef(*pair)[0, 1] for pair in zip(ours, theirs, strict=True)) > 0.95


def test_a_folder_in_place_of_the_network(tmp_path):
    asked, folder = as_file(tmp_path / "in", ENGLISH_USES), tmp_path / "model"
    nowhere = {"HF_HOME": str(tmp_path), "HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    options = {"env": os.environ | nowhere}
    said = cli("validate", asked, "--language", "en", status=1, **options).stderr
    assert "give that as --encoder, or use --method counts" in said.splitlines()[-1]
    folder.mkdir()
    with pytest.raises(VerblatticeError, match=r"lacks config\.json"):
        validate(asked, language="en", encoder=folder)
    for name in FILES:
        shutil.copy(fetched(ENGLISH) / name, folder)
    assert (
        "literal"
        in cli("validate", asked, "--language", "en", "--encoder", folder, **options).stdout
    )
    with pytest.raises(VerblatticeError, match="another model than FacebookAI"):
        validate(asked, language="de", encoder=folder)


@pytest.mark.parametrize("command", ["run", "serve"])
def test_a_server_uses_the_folder_that_it_is_given(command, daemons, store, tmp_path):
    Corpus(store).ingest(write(tmp_path / "in.jsonl", random_clauses(1, 20)))
    (inbox := tmp_path / "inbox").mkdir()
    source = ["--watch", inbox] if command == "run" else []
    options = {"subcommand": command, "cwd": tmp_path}
    server = daemons.start("--store", store, *source, "--encoder", "inbox", **options)
    assert "inbox lacks config.json" in eventually(lambda: get(f"{server.url}/api/idioms")[1])


def test_awkward_words_and_a_very_wide_span(tmp_path):
    words = [
        "*kick/VERB",
        "[SEP]/X",
        "\u200b/X",
        "𝔵" * 150 + "/X",
        *["qzx" * 30 + "/X"] * 900,
        "*bucket/NOUN",
    ]
    (verdict,) = validate(write(tmp_path / "in", [candidate(" ".join(words))]), language="en")
    assert 0 <= verdict.score <= 1


def test_fixed_and_figurative_constructions_come_first(store, tmp_path):
    things = "meeting election trial wedding debate concert".split()
    place = "The/DET/2/det {}/NOUN/3/nsubj took=take/VERB/0/root place/NOUN/3/obj"
    bus = "{}/PROPN/2/nsubj took=take/VERB/0/root {}/DET/4/det bus/NOUN/2/obj"
    sentences = [
        *map(place.format, things),
        *(bus.format(n, a) for n in "ABCDE" for a in ("a", "the")),
    ]
    sentences += [f"N{n}/PROPN/2/nsubj ran=run/VERB/0/root" for n in range(200)]
    (tmp_path / "in").write_text(conllu(*sentences))
    Corpus(store).ingest(tmp_path / "in", language="en", anyway=True)
    first, second = Corpus(store).idioms()
    assert (first.citation, second.citation) == ("take place", "take a bus")
    assert first.figurativeness > second.figurativeness
    assert "take place (fixed)" in cli("entry", "take", "--store", store).stdout
