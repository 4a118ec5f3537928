"""Fit the idiom encoders' last layers to MAGPIE's labels, and write them into the package.

    python -m benchmarks.fit_idioms

It first reports their accuracy on idioms that they were not fitted on. The penalty, the slope and
the threshold are chosen inside each fold. The encoders, their layers and the features were chosen
before, on folds of the same idioms. COLF-VID is never read here.
"""

import gzip
import tempfile
import zlib
from collections import Counter
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import conllu
import msgspec
import numpy as np
from numpy.typing import NDArray

from benchmarks.harness import shared
from verblattice import Corpus
from verblattice.formats.idiom_models import fetched
from verblattice.idioms.encoded import Encoded
from verblattice.idioms.encoder import fingerprint
from verblattice.idioms.features import SCALARS_A_LAYER, SPELLING_CUES
from verblattice.idioms.models import ENGLISH, MULTILINGUAL, Fitted, Model
from verblattice.idioms.validator import PRIOR, SCALE
from verblattice.records.candidate import Candidate, CandidateRecord, Words

Array = NDArray

CREDIT = "Fitted to labels by MAGPIE's crowd workers: Haagsma, Bos and Nissim 2020, CC BY 4.0."
FOLDS, INNER_FOLDS = 5, 3
PENALTIES = (1_000, 3_000, 10_000)
SCALAR_WEIGHT = 5
"""A scalar is penalised so many times less than one dimension of a vector."""
MARGIN = 0.01
"""By so much the verdicts must beat the majority, on all rows."""
NEUTRALITY, SENTENCES_A_LANGUAGE = 3_000, 120


class Labelled(NamedTuple):
    features: Array
    labels: Array
    is_balanced: Array
    idioms: Array
    """A digest of each one's."""

    def at(self, rows: Array) -> "Labelled":
        return Labelled(*(column[rows] for column in self))


def labelled(name: str) -> tuple[list[Candidate], Array, Array]:
    """The candidates, whether each is idiomatic, and whether it is among the balanced rows."""
    rows = map(str.split, shared(f"idioms/{name}.labels.tsv").read_text().splitlines()[1:])
    labels = {key: (label == "idiomatic", balanced == "1") for key, label, balanced in rows}
    with gzip.open(shared(f"idioms/{name}.jsonl.gz")) as file:
        records = msgspec.json.Decoder(CandidateRecord).decode_lines(file.read())
    candidates = [record.checked(False) for record in records if record.id in labels]
    return candidates, *np.array([labels[one.id] for one in candidates]).T


def regression(features: Array, labels: Array, weights: Array, penalty: Array) -> Array:
    """Logistic, by Newton's steps with a fixed curvature. The bias comes last."""
    rows = np.c_[features, np.ones(len(features), features.dtype)]
    weights, penalty = weights.astype(rows.dtype), np.pad(penalty, (0, 1)).astype(rows.dtype)
    step = np.linalg.inv((rows.T * weights) @ rows / 5 + penalty)
    found = np.zeros(len(penalty), rows.dtype)
    for _ in range(40):
        found -= step @ (
            rows.T @ (weights * (1 / (1 + np.exp(-rows @ found)) - labels)) + penalty @ found
        )
    return found


def line(scores: Array, labels: Array) -> Array:
    """The slope and the bias that make log odds of scores."""
    return regression(scores[:, None].astype(float), labels, np.ones(len(labels)), np.zeros((1, 1)))


class Fitter:
    def __init__(self, scalars: int, shifts: Array, beats_majority: bool) -> None:
        """`shifts` are how other languages' features differ, to which the weights must be blind."""
        self._scalars, self._shifts, self._beats_majority = scalars, shifts, beats_majority

    def fitted(self, data: Labelled) -> Array:
        """Weights for the raw features, and then the bias."""
        folds, tried = data.idioms // 10 % INNER_FOLDS, {}
        for penalty in PENALTIES:
            scores = tried[penalty] = np.zeros(len(folds))
            for fold in range(INNER_FOLDS):
                weights = self._weights(data.at(folds != fold), penalty)
                scores[folds == fold] = log_odds(weights, data.features[folds == fold])
        choices = {penalty: self._threshold(scores, data) for penalty, scores in tried.items()}
        best = max(choices, key=choices.__getitem__)
        slope, _ = line(tried[best][data.is_balanced], data.labels[data.is_balanced])
        weights = self._weights(data, best)
        weights[-1] -= choices[best][1]
        return slope * weights

    def _threshold(self, scores: Array, data: Labelled) -> tuple[float, float]:
        """After its accuracy on the balanced rows.

        The majority of another language's text is unknown, so there the two labels count alike.
        """
        slope, bias = line(scores[data.is_balanced], data.labels[data.is_balanced])
        best = -bias / slope
        if self._beats_majority:
            tried = np.quantile(scores, np.linspace(0.01, 0.5, 200))
            overall = ((scores > tried[:, None]) == data.labels).mean(1)
            best = tried[overall >= min(data.labels.mean() + MARGIN, overall.max())][-1]
        return ((scores > best) == data.labels)[data.is_balanced].mean(), best

    def _weights(self, data: Labelled, penalty: float) -> Array:
        """A frequent idiom counts for less than its rows, and the two labels count alike."""
        sizes = Counter(kinds := list(zip(data.idioms.tolist(), data.labels.tolist(), strict=True)))
        weights = np.array([sizes[kind] for kind in kinds]) ** -0.5
        weights /= np.where(data.labels, weights[data.labels].sum(), weights[~data.labels].sum())
        mean, spread = data.features.mean(0), data.features.std(0) + 1e-6
        spread[-self._scalars :] /= SCALAR_WEIGHT
        shifts = self._shifts / spread
        penalties = penalty * np.eye(len(mean)) + NEUTRALITY * shifts.T @ shifts
        found = regression(
            (data.features - mean) / spread, data.labels, weights * len(weights) / 2, penalties
        )
        return np.append(raw := found[:-1] / spread, found[-1] - raw @ mean)


def log_odds(weights: Array, features: Array) -> Array:
    return features @ weights[:-1] + weights[-1]


def language_shifts(encoded: Encoded) -> Array:
    """From verbs and their objects in unlabelled treebanks."""
    means = {}
    for path in sorted(shared("ud").glob("*.conllu.gz")):
        if (code := path.name[:2]) not in means:
            with gzip.open(path, "rt", encoding="utf-8") as file:
                found = filter(None, map(_verb_and_object, conllu.parse_incr(file)))
                means[code] = encoded.features(list(islice(found, SENTENCES_A_LANGUAGE))).mean(0)
    english = means.pop("en")
    return np.stack([mean - english for mean in means.values()])


def _verb_and_object(sentence: conllu.TokenList) -> Candidate | None:
    words = [token for token in sentence if isinstance(token["id"], int)]
    forms, upos = [word["form"] for word in words], [word["upos"] for word in words]
    for number, word in enumerate(words):
        if word["deprel"] == "obj" and word["upos"] == "NOUN" and upos[word["head"] - 1] == "VERB":
            return Candidate(0, "", sorted((number, word["head"] - 1)), Words(forms, forms, upos))
    return None


def report(what: str, scores: Array, data: Labelled) -> None:
    are_right, balanced = (scores > 0) == data.labels, data.is_balanced
    print(
        f"{what}: balanced {are_right[balanced].mean():.1%} of {balanced.sum():,}, "
        f"all {are_right.mean():.1%} of {len(scores):,}, majority {data.labels.mean():.1%}"
    )


def report_calibration(scores: Array, data: Labelled) -> None:
    bands = np.minimum(5 / (1 + np.exp(-scores)), 4).astype(int)
    for name, rows in (("balanced", data.is_balanced), ("all", np.ones(len(bands), bool))):
        shares = (f"{data.labels[rows & (bands == band)].mean():.0%}" for band in range(5))
        print(f"    idiomatic in each fifth of the score, {name}: {', '.join(shares)}")


def fit(model: Model) -> None:
    encoded = Encoded(model, folder := fetched(model))
    (candidates, labels, is_balanced) = labelled("en-magpie")
    idioms = np.array([zlib.crc32(one.idiom.encode()) for one in candidates])
    data = Labelled(encoded.features(candidates), labels, is_balanced, idioms)
    shifts = language_shifts(encoded) if model is MULTILINGUAL else data.features[:0]
    fitter = Fitter(
        SCALARS_A_LAYER * len(model.layers) + SPELLING_CUES * model.knows_spelling,
        shifts,
        model is ENGLISH,
    )
    folds, scores = idioms // 2 % FOLDS, np.zeros(len(idioms))
    for fold in range(FOLDS):
        scores[folds == fold] = log_odds(
            fitter.fitted(data.at(folds != fold)), data.features[folds == fold]
        )
    report(model.name, scores, data)
    report_calibration(scores, data)
    *weights, bias = (float(f"{weight:.5g}") for weight in fitter.fitted(data))
    model.path().write_bytes(
        msgspec.json.encode(Fitted(CREDIT, fingerprint(folder), bias, weights)) + b"\n"
    )


def fit_counts() -> None:
    """The counting method's two constants are in its source."""
    with tempfile.TemporaryDirectory() as folder:
        corpus, file = Corpus(Path(folder, "store")), shared("idioms/en-magpie.jsonl.gz")
        corpus.ingest(file, language="en")
        cues = {
            v.id: (sum(v.parts.values()) - PRIOR) / SCALE
            for v in corpus.validate(file, method="counts")
        }
    candidates, labels, _ = labelled("en-magpie")
    print(
        "counts: SCALE {:.2f}, PRIOR {:.2f}".format(
            *line(np.array([cues[one.id] for one in candidates]), labels)
        )
    )


if __name__ == "__main__":
    fit_counts()
    fit(ENGLISH)
    fit(MULTILINGUAL)
