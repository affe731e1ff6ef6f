"""Run the networks over an abstract: first tag its tokens, then score the links between what was tagged."""

import gzip
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable

import numpy as np
import onnxruntime

from acres_db.probabilities import mean_choice, mean_logits, sigmoid, softmax
from acres_db.text.tokens import Tokens
from acres_db.trials.link_features import Figures, Kind, link_features
from acres_db.trials.mentions import Extent, Mentions, collect_mentions
from acres_db.trials.outputs import Tag, Trait
from acres_db.trials.token_features import token_features

NETWORKS = 2
_MOST_FIGURES, _MOST_MENTIONS = 120, 80  # pairs grow as the square
_FIGURE_THRESHOLD = 0.2  # low, since a doubtful figure only lowers its row's confidence
_MENTION_THRESHOLD = 0.3


class Network:
    def __init__(self, folder: Traversable, number: int) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # ingest runs a process on each core
        options.log_severity_level = 3
        self.reader, self.linker = (
            onnxruntime.InferenceSession(
                gzip.decompress((folder / f"trial_{part}_{number}.onnx.gz").read_bytes()), options
            )
            for part in ("reader", "linker")
        )
        self.link_names = [output.name for output in self.linker.get_outputs()]


@cache
def shipped_networks() -> tuple[Network, ...]:
    return tuple(Network(files("acres_db.models"), number) for number in range(NETWORKS))


@dataclass(frozen=True)
class Reading:
    """The networks' mean scores for an abstract. `links` is empty where no group is mentioned."""

    tokens: Tokens
    trial: float
    tags: np.ndarray
    kinds: np.ndarray  # for each token, the probability of each Kind
    figures: Figures
    mentions: Mentions
    mention_scores: np.ndarray
    links: dict[str, np.ndarray]


def read_abstract(tokens: Tokens, networks: Sequence[Network]) -> Reading:
    features = token_features(tokens)
    states, all_tags, trial = zip(*(network.reader.run(None, vars(features)) for network in networks), strict=True)
    tags = mean_logits(all_tags, Tag.CHOICES)
    kinds = softmax(tags[:, Tag.KIND])
    at = np.flatnonzero((kinds[:, Kind.NONE] < 1 - _FIGURE_THRESHOLD) & ~np.isnan(tokens.values))[:_MOST_FIGURES]
    figures = Figures(at, 1 + kinds[at, 1:].argmax(1)) if len(at) else Figures(np.array([0]), np.array([Kind.NONE]))
    tagged = tagged_groups(tokens, tags)
    mentions = collect_mentions(tokens, [extent for extent, _ in tagged])
    links = {}
    if tagged:
        inputs = link_features(tokens, figures, mentions) | {"vectors": features.vectors}
        scores = [
            network.linker.run(None, inputs | {"states": own}) for network, own in zip(networks, states, strict=True)
        ]
        links = {name: _mean_links(name, own) for name, *own in zip(networks[0].link_names, *scores, strict=True)}
    scores_of_mentions = np.array([score for _, score in tagged])
    return Reading(tokens, float(sigmoid(np.mean(trial))), tags, kinds, figures, mentions, scores_of_mentions, links)


def _mean_links(name: str, logits: list[np.ndarray]) -> np.ndarray:
    if name in ("groups", "spans", "definition"):
        return mean_choice(logits)
    return mean_logits(logits, [Trait.POLARITY] if name == "traits" else [])


def tagged_groups(tokens: Tokens, tags: np.ndarray) -> list[tuple[Extent, float]]:
    return tagged_spans(tokens, tags[:, Tag.GROUP], _MENTION_THRESHOLD)[:_MOST_MENTIONS]


_NO_EDGE = frozenset("( ) , ; : . - / + = and or the of with in to for plus a an".split())


def tagged_spans(tokens: Tokens, logits: np.ndarray, threshold: float) -> list[tuple[Extent, float]]:
    """The spans of an outside-beginning-inside tagging, each with its mean probability."""
    chances = softmax(logits)
    tagged, begins = 1 - chances[:, 0], chances[:, 1] > chances[:, 2]
    runs: list[list[int]] = []
    for at in np.flatnonzero(tagged > threshold).tolist():
        if runs and runs[-1][1] == at - 1 and not begins[at] and tokens.sentence[at - 1] == tokens.sentence[at]:
            runs[-1][1] = at
        else:
            runs.append([at, at])
    trimmed = (trim(tokens, first, last) for first, last in runs)
    return [(extent, float(tagged[extent[0] : extent[1] + 1].mean())) for extent in trimmed if extent]


def trim(tokens: Tokens, first: int, last: int) -> Extent | None:
    """A span without loose words or half a bracket at its edges."""
    words = tokens.words
    while first <= last and words[first] in _NO_EDGE and tokens.raw[first] != "A":
        first += 1
    while first <= last and words[last] in _NO_EDGE and tokens.raw[last] not in ("A", "+"):
        last -= 1
    if first > last:
        return None
    inside = words[first : last + 1]
    if inside.count("(") > inside.count(")") and words[last + 1 : last + 2] == [")"]:
        last += 1
    return first, last
