"""The first layers of a pretrained BERT or RoBERTa, as 8-bit integers, on ONNX Runtime.

The publishers' weights are read from safetensors, which can hold no code. Each sentence is run by
itself, as the rounding would otherwise depend on its neighbours in a batch.
"""

import json
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open
from tokenizers import Tokenizer
from xxhash import xxh3_64_hexdigest

Vectors = NDArray[np.float32]

PIECES_A_WORD = 6
LARGEST_WEIGHT = 63
"""With seven bits, no processor's sums of two products can overflow."""
OPERATORS, IR_VERSION = {"": 23, "com.microsoft": 1}, 10


class Encoder:
    """Several threads may call it at once."""

    def __init__(self, folder: Path, layers: Sequence[int]) -> None:
        """It gives the states after these layers, which are counted from 1."""
        config = json.loads((folder / "config.json").read_bytes())
        self._file: Any = safe_open(folder / "model.safetensors", "np")
        first = next(name for name in self._file.keys() if "word_embeddings" in name)  # noqa: SIM118
        self._prefix = first.partition("embeddings.")[0]
        self._table = self._file.get_slice(first)
        # RoBERTa's positions start after its padding's.
        start = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
        self._positions = self._weights("embeddings.position_embeddings.weight")[start:]
        self._positions = (
            self._positions + self._weights("embeddings.token_type_embeddings.weight")[0]
        )
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        tokenizer.padding = tokenizer.truncation = None
        self._encode = tokenizer.compile().encode
        self._ends = [self._table[n : n + 1] for n in self._encode("").ids]
        self._space = " " if config["model_type"] == "roberta" else ""
        self._pieces = lru_cache(2**15)(self._pieces_of)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 3
        graph = _Graph(self._weights, config).model(layers)
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])

    def states(self, words: Sequence[str]) -> Vectors:
        """For each layer and word, the mean over the word's pieces."""
        pieces = list(map(self._pieces, words))
        embedded = np.concatenate([self._ends[0], *pieces, self._ends[1]])
        embedded += self._positions[: len(embedded)]
        states = np.concatenate(self._session.run(None, {"embedded": embedded[None]}))
        sizes = np.array(list(map(len, pieces)), np.float32)
        starts = (sizes.cumsum() - sizes).astype(int)
        return np.asarray(np.add.reduceat(states[:, 1:-1], starts, axis=1) / sizes[:, None])

    def _pieces_of(self, word: str) -> Vectors:
        # A word that spells a special token is text like any other.
        spelt = self._encode(
            self._space + word[:100], add_special_tokens=False, encode_special_tokens=True
        )
        rows = [self._table[n : n + 1] for n in spelt.ids[:PIECES_A_WORD]]
        return np.concatenate(rows) if rows else self._pieces(".")

    def _weights(self, name: str) -> Vectors:
        found: Vectors = self._file.get_tensor(self._prefix + name)
        return found


class _Graph:
    """Each method adds operators, and returns the name of their result."""

    def __init__(self, weights: Any, config: dict[str, Any]) -> None:
        self._weights, self._config = weights, config
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def model(self, layers: Sequence[int]) -> bytes:
        states = [self._normalised("embedded", "embeddings")]
        for number in range(max(layers)):
            states.append(self._layer(states[-1], f"encoder.layer.{number}"))
        shape: list[int | str] = [1, "pieces", self._config["hidden_size"]]
        given, *found = (
            helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)
            for name in ("embedded", *(states[number] for number in layers))
        )
        graph = helper.make_graph(self._nodes, "encoder", [given], found, self._constants)
        operators = [helper.make_opsetid(*pair) for pair in OPERATORS.items()]
        model = helper.make_model(graph, opset_imports=operators, ir_version=IR_VERSION)
        return bytes(model.SerializeToString())

    def _layer(self, state: str, name: str) -> str:
        heads = self._config["num_attention_heads"]
        parts = [
            self._dense(state, f"{name}.attention.self.{p}") for p in ("query", "key", "value")
        ]
        attended = self._add("Attention", *parts, q_num_heads=heads, kv_num_heads=heads)
        state = self._residual(state, attended, f"{name}.attention.output")
        widened = self._add("Gelu", self._dense(state, f"{name}.intermediate.dense"))
        return self._residual(state, widened, f"{name}.output")

    def _residual(self, state: str, change: str, name: str) -> str:
        return self._normalised(self._add("Add", state, self._dense(change, f"{name}.dense")), name)

    def _normalised(self, state: str, name: str) -> str:
        own = (self._weights(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        return self._add("LayerNormalization", state, *own, epsilon=self._config["layer_norm_eps"])

    def _dense(self, state: str, name: str) -> str:
        weights, bias = self._weights(f"{name}.weight").T, self._weights(f"{name}.bias")
        steps = np.abs(weights).max(axis=0) / LARGEST_WEIGHT + np.finfo(np.float32).tiny
        rounded = np.rint(weights / steps).astype(np.int8)
        return self._add(
            "DynamicQuantizeMatMul", state, rounded, steps, "", bias, domain="com.microsoft"
        )

    def _add(self, operator: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [one if isinstance(one, str) else self._constant(one) for one in inputs]
        self._nodes.append(
            helper.make_node(operator, names, [name := f"n{len(self._nodes)}"], **attributes)
        )
        return name

    def _constant(self, values: NDArray[Any]) -> str:
        self._constants.append(numpy_helper.from_array(values, name := f"c{len(self._constants)}"))
        return name


def fingerprint(folder: Path) -> str:
    """It tells one pretrained model from another, and reads only a few of the weights."""
    with safe_open(folder / "model.safetensors", "np") as file:
        names = [name for name in file.keys() if name.endswith("embeddings.LayerNorm.weight")]  # noqa: SIM118
        return xxh3_64_hexdigest(b"".join(file.get_tensor(name).tobytes() for name in names))
