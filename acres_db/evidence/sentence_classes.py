"""The PIBOSO class of each sentence (Kim et al., BMC Bioinformatics, 2011).

A linear model reads each sentence alone. A small network then revises it from its place and its neighbours.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from acres_db.evidence.linear import LinearModel, load_arrays, load_model, ngrams, plain_words
from acres_db.probabilities import softmax
from acres_db.text.document import Document
from acres_db.vocabulary import section_category

CLASSES = ("background", "intervention", "other", "outcome", "population", "study design")

# The training corpus has no headings. Where there are some, they rule classes out.
_ALLOWED = {
    "BACKGROUND": ("background", "other"),
    "OBJECTIVE": ("background", "other"),
    "METHODS": ("intervention", "other", "population", "study design"),
    "RESULTS": ("outcome", "population"),
    "CONCLUSIONS": ("outcome",),
}
_MASKS = {category: [name in allowed for name in CLASSES] for category, allowed in _ALLOWED.items()}
_ANY = [True] * len(CLASSES)


def classify_sentences(document: Document) -> tuple[str, ...]:
    sentences = document.sentences
    if not sentences:
        return ()
    scores = class_scores([sentence.text for sentence in sentences])
    # A lone heading, or one such as "METHODS AND RESULTS", covers sentences of any class.
    if len({sentence.heading for sentence in sentences}) > 2:
        scores = np.where([_mask(sentence.heading) for sentence in sentences], scores, -np.inf)
    return tuple(CLASSES[best] for best in scores.argmax(axis=1))


def _mask(heading: str | None) -> list[bool]:
    if heading is None or (" AND " in heading and "RESULT" in heading):
        return _ANY
    return _MASKS.get(section_category(heading) or "", _ANY)


def class_scores(
    texts: Sequence[str], model: LinearModel | None = None, network: Mapping[str, np.ndarray] | None = None
) -> np.ndarray:
    model, network = model or load_model("sentences"), network or load_arrays("sentence_context")
    inputs = context(model.score_bags([sentence_features(text) for text in texts]), [len(text) for text in texts])
    return (
        np.maximum(inputs @ network["hidden"] + network["hidden_bias"], 0) @ network["output"] + network["output_bias"]
    )


def sentence_features(text: str) -> list[str]:
    words = plain_words(text)
    return ngrams(["^", *words, f"length{min(len(words) // 5, 8)}"])


def context(scores: np.ndarray, lengths: Sequence[int]) -> np.ndarray:
    """For each sentence: its scores, those of the sentences around it and of all before and after it, and its place."""
    count = len(scores)
    own = np.hstack([softmax(scores[:, : len(CLASSES)]), softmax(scores[:, len(CLASSES) :])])
    padded = np.zeros((count + 4, own.shape[1]))
    padded[2:-2] = own
    before = np.maximum.accumulate(padded[1:-3])
    after = np.maximum.accumulate(padded[3:-1][::-1])[::-1]
    place = np.arange(count)
    places = np.array([place / count, 1 / (place + 1), 1 / (count - place), np.log(lengths) - 4.5]).T
    return np.hstack([scores / 4, own, padded[1:-3], padded[3:-1], padded[:-4], padded[4:], before, after, places])
