"""An abstract's own words for an outcome that the question words otherwise: "pain" for "pain intensity"."""

from collections.abc import Sequence

import numpy as np

from acres_db.answers.phrasing import says_something
from acres_db.evidence.matching import WORD, stem, stems
from acres_db.trials.token_features import word_vectors

_ALIKE = 0.6  # the cosine from which one word may stand for another
_ENOUGH = 0.5  # the share of the outcome that a phrase must stand for
_NEARLY_ALL = 0.8  # and the share, where all that they have in common is a vague word
_REACH = 2  # telling words on each side
_VAGUE = stems(
    "function loss quality length duration time event serious severe major minor blood hospital body physical exercise"
    " acute chronic early late complete control need use symptom disease failure care life day free related"
)


def nearest_wording(outcome: str, sentences: Sequence[str]) -> str | None:
    """The words, close together in one sentence, that are most like the outcome's, if they are like enough."""
    asked = _telling_words(outcome)
    best, wording = 0.0, None
    for words in filter(None, map(_telling_words, sentences if asked else ())):
        likeness = _likeness(asked, words)
        for centre in np.flatnonzero(likeness.max(axis=0) == 1):  # one word at least must be the same
            start = max(0, centre - _REACH)
            near = likeness[:, start : centre + _REACH + 1]
            share = near.max(axis=1).mean()
            if share > best and share >= (_NEARLY_ALL if stem(words[centre]) in _VAGUE else _ENOUGH):
                places = sorted({start + row.argmax() for row in near if row.any()})
                best, wording = share, " ".join(words[at] for at in places)
    return wording


def _telling_words(text: str) -> list[str]:
    return [word for word in WORD.findall(text.lower()) if word[0].isalpha() and stem(word) and says_something(word)]


def _likeness(asked: Sequence[str], words: Sequence[str]) -> np.ndarray:
    rows, table = word_vectors()
    first, second = (table[[rows.get(word, 0) for word in side]].astype(np.float32) for side in (asked, words))
    lengths = np.outer(np.linalg.norm(first, axis=1), np.linalg.norm(second, axis=1))
    cosines = first @ second.T / np.maximum(lengths, 1)
    same = np.array([[stem(one) == stem(other) for other in words] for one in asked])
    return np.where(same, 1.0, cosines * (cosines >= _ALIKE))
