"""Whether the thing counted is good or bad. The network, which reads the sentence, votes with a model of phrases."""

import re
import zlib
from functools import cache, lru_cache
from importlib.resources import files

import numpy as np

from acres_db.text.tokens import words_of
from acres_db.trials.token_features import vocabulary_word, word_vectors
from acres_db.vocabulary import outcome_polarity

HASHES = 2**17
_NEGATIONS = frozenset(
    "no not without free freedom absence absent never lack non nor neither unable avoid avoided avoiding".split()
)
_ANY = re.compile(r"(?:at least |≥ ?|>or= ?)(?:one|1) (?=[a-z]{4})|(?:one|1) or more ", re.I)
_SAME_WORD = {"≥": ">", "≤": "<", "below": "<", "under": "<", "less": "<", "above": ">", "greater": ">", "over": ">"}
# Chosen on held-out results. They add up to about 1, since the two judge much the same words.
_NETWORK_WEIGHT, _PHRASE_WEIGHT = 0.45, 0.6


def phrase_features(phrase: str) -> tuple[list[int], np.ndarray]:
    """Hashed words and pairs, and the mean word vector. Under a negation they count as other features altogether."""
    phrase = _ANY.sub("", phrase)
    words = [_SAME_WORD.get(word) or vocabulary_word(word) for word in words_of(phrase) if word not in "-()"] or [""]
    negated = not _NEGATIONS.isdisjoint(words)
    stems = [word[:7] for word in words]
    grams = [f"{negated} {stem}" for stem in stems] + [
        f"{a} {b}" for a, b in zip(["^", *stems], [*stems, "$"], strict=True)
    ]
    grams += [f"{sign} with {stem}" for sign in "<>" if sign in words for stem in stems]
    grams += [f"prefix {negated} {word[:3]}" for word in words if len(word) > 6] + [
        f"listed {outcome_polarity(phrase)}"
    ]
    rows, vectors = word_vectors()
    mean = vectors[[rows.get(word, 0) for word in words]].sum(0) / (100 * len(words) ** 0.7)
    hashes = sorted({zlib.crc32(gram.encode(errors="replace")) % HASHES for gram in grams})
    return hashes, np.concatenate([mean * negated, mean * (not negated), [1.0]])


@cache
def _weights() -> np.ndarray:
    with (files("acres_db.models") / "outcome_polarity.npz").open("rb") as file, np.load(file) as arrays:
        return arrays["weights"].astype(np.float32)


@lru_cache(maxsize=20_000)
def phrase_log_odds(phrase: str) -> float:
    """That the phrase names something good, not bad."""
    hashes, dense = phrase_features(phrase)
    return float(_weights()[hashes].sum() + _weights()[HASHES:] @ dense)


def polarity_chances(network: np.ndarray, phrase: str) -> np.ndarray:
    """The chances of good, bad and neutral, from the network's and from the outcome's name."""
    good, bad, neutral = network + 1e-5
    odds = np.exp(_NETWORK_WEIGHT * np.log(good / bad) + _PHRASE_WEIGHT * phrase_log_odds(phrase))
    return np.array([(1 - neutral) * odds / (1 + odds), (1 - neutral) / (1 + odds), neutral])
