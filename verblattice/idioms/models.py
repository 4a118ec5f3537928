"""The pretrained encoders, and the weights that were fitted on top of each.

The weights were fitted by benchmarks/fit_idioms.py, to the labels that MAGPIE's crowd workers gave
(Haagsma, Bos and Nissim 2020, CC BY 4.0).
"""

from importlib.util import find_spec
from pathlib import Path

import msgspec
from msgspec import Struct

LIBRARIES = ("onnxruntime", "onnx", "tokenizers", "safetensors", "huggingface_hub")
HOW_TO_INSTALL = "in verblattice's source folder, run pip install '.[idioms]'"
"""By its name alone, pip might fetch a stranger's package."""


class Model(Struct, frozen=True):
    name: str
    repository: str
    """On Hugging Face."""
    revision: str
    layers: tuple[int, ...]
    """The last one gives the vectors."""
    knows_spelling: bool
    """Whether it is told how a use departs from its idiom's own words."""

    def path(self) -> Path:
        return Path(__file__).with_name("weights") / f"{self.name}.json"

    def fitted(self) -> "Fitted":
        return msgspec.json.decode(self.path().read_bytes(), type=Fitted)


class Fitted(Struct):
    credit: str
    fingerprint: str
    """Of the encoder."""
    bias: float
    weights: list[float]


ENGLISH = Model(
    "english",
    "sentence-transformers/all-MiniLM-L12-v2",
    "a50ef00143b4d5391434df20ae11632588ac25be",
    (6, 8),
    True,
)
MULTILINGUAL = Model(
    "multilingual",
    "FacebookAI/xlm-roberta-base",
    "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
    (6, 8),
    False,
)


def model_for(language: str | None) -> Model:
    return ENGLISH if language == "en" else MULTILINGUAL


def is_installed() -> bool:
    return all(map(find_spec, LIBRARIES))
