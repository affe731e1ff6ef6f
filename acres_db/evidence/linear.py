"""Linear models over named features, stored as arrays."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, pairwise
from pathlib import Path

import numpy as np

Features = tuple[list[str], dict[str, float]]  # the arguments of `LinearModel.score`

_MODELS = Path(__file__).parent.parent / "models"
_PLAIN = re.sub(rb"[^a-z0%=<]", b" ", re.sub(rb"\d", b"0", bytes(range(256))))


@dataclass(frozen=True)
class LinearModel:
    """One column of weights for each label. Row 0 is the bias."""

    labels: list[str]
    rows: dict[str, int]
    weights: np.ndarray

    def score(self, bag: Iterable[str], values: Mapping[str, float]) -> np.ndarray:
        """The features in `bag` make a vector of length one; the others have their values. Unknown ones are ignored."""
        rows, amounts = vector(self.rows, bag, values)
        return np.array([1.0, *amounts], dtype=np.float32) @ self.weights.take([0, *rows], axis=0)

    def score_bags(self, bags: Iterable[Iterable[str]]) -> np.ndarray:
        """The same for many bags at once, a row each. Every bag must hold a known feature."""
        known = [set(filter(None, map(self.rows.get, bag))) for bag in bags]
        sizes = np.array([len(rows) for rows in known])
        sums = np.add.reduceat(self.weights.take(list(chain.from_iterable(known)), axis=0), sizes.cumsum() - sizes)
        return self.weights[0] + sums / np.sqrt(sizes)[:, None]

    def save(self, name: str) -> None:
        features = np.frombuffer("\n".join(self.rows).encode(), dtype=np.uint8)
        save_arrays(name, labels=np.array(self.labels), features=features, weights=self.weights.astype(np.float16))


def vector(rows: Mapping[str, int], bag: Iterable[str], values: Mapping[str, float]) -> tuple[list[int], list[float]]:
    """The rows that are not zero, and their values."""
    in_bag = sorted(set(filter(None, map(rows.get, bag))))
    known = [name for name in values if name in rows]
    share = max(len(in_bag), 1) ** -0.5
    return in_bag + [rows[name] for name in known], [share] * len(in_bag) + [values[name] for name in known]


@cache
def load_model(name: str) -> LinearModel:
    arrays = load_arrays(name)
    features = arrays["features"].tobytes().decode().split("\n")
    rows = dict(zip(features, range(1, len(features) + 1), strict=True))
    return LinearModel(arrays["labels"].tolist(), rows, arrays["weights"].astype(np.float32))


@cache
def load_arrays(name: str) -> dict[str, np.ndarray]:
    with np.load(_MODELS / f"{name}.npz") as arrays:
        return dict(arrays)


def save_arrays(name: str, **arrays: np.ndarray) -> None:
    np.savez_compressed(_MODELS / f"{name}.npz", allow_pickle=False, **arrays)
    load_arrays.cache_clear()
    load_model.cache_clear()


def plain_words(text: str) -> list[str]:
    """Lower-case words, with every digit as "0", and the signs %, = and <."""
    plain = text.lower().encode("ascii", "replace").translate(_PLAIN).decode().replace("randomis", "randomiz")
    return plain.replace("%", " % ").replace("=", " = ").replace("<", " < ").split()


def ngrams(words: Sequence[str]) -> list[str]:
    return [*words, *map(" ".join, pairwise(words))]
