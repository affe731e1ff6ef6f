"""Features of pairs: a figure with another figure, with a mention of a group, and with the words around it.

A figure is one number that the tagger took for a count of events, a total, a percentage or a group's size.
"""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from acres_db.text.tokens import Tokens
from acres_db.trials.arithmetic import agree
from acres_db.trials.mentions import NAME_PAIR_SIZES, Mentions, name_pair_features


class Kind(IntEnum):
    NONE = 0
    EVENTS = 1
    TOTAL = 2
    PERCENT = 3
    SIZE = 4


@dataclass(frozen=True)
class Figures:
    at: np.ndarray  # token numbers, ascending
    kinds: np.ndarray


_DISTANCES = np.array([1, 2, 3, 4, 5, 7, 10, 14, 20, 30, 50])
_PLACE_SIZES = (2 * len(_DISTANCES) + 1, 7, 5, 5, 3, 4, 4, 3, 7)
FIGURE_PAIR_SIZES = (*_PLACE_SIZES, 25, 4, 7, 4, 3, 3, 3)
FIGURE_MENTION_SIZES = (*_PLACE_SIZES, 5, 5, 5, 3, 3, 3, 3, 5, 16, 3)
FIGURE_WORD_SIZES = (*_PLACE_SIZES, 5, 5, 5, 3, 2)
MENTION_PAIR_SIZES = (*_PLACE_SIZES, 4, 4, *NAME_PAIR_SIZES)


def link_features(tokens: Tokens, figures: Figures, mentions: Mentions) -> dict[str, np.ndarray]:
    """The linker's inputs, by name."""
    places = _Places(tokens)
    ranks, counts = _ranks(tokens.sentence[figures.at] * len(Kind) + figures.kinds)
    sentences = [tokens.sentence_range(at) for at in figures.at]
    width = max(map(len, sentences))
    window = np.array([sentence.start for sentence in sentences])[:, None] + np.arange(width)
    inside = window < np.array([sentence.stop for sentence in sentences])[:, None]
    window = np.where(inside, window, figures.at[:, None])
    positions = np.arange(len(tokens))
    covers = (mentions.first[:, None] <= positions) & (positions <= mentions.last[:, None])
    fits = size_fits(tokens, figures)
    return {
        "figure_at": figures.at,
        "figure_kinds": figures.kinds,
        "mention_first": mentions.first,
        "mention_last": mentions.last,
        "mention_covers": (covers / covers.sum(1, keepdims=True)).astype(np.float32),
        "name_members": (mentions.name_of == np.arange(len(mentions.names))[:, None]).astype(np.float32),
        "window": window,
        "window_inside": inside.astype(np.float32),
        "figure_pairs": _figure_pairs(tokens, places, figures, mentions, ranks, counts, fits),
        "figure_mentions": _figure_mentions(tokens, places, figures, mentions, ranks, counts, fits),
        "figure_words": _figure_words(places, figures, window, ranks, counts, covers.sum(0) > 0),
        "mention_pairs": _mention_pairs(tokens, places, mentions),
    }


def size_fits(tokens: Tokens, figures: Figures) -> np.ndarray:
    """For each two figures, whether the group sizes that they imply are 1: different, 2: the same, or 0: unknown."""
    value = tokens.values[figures.at]
    low, high = np.zeros(len(value)), np.full(len(value), np.inf)
    stated = (figures.kinds == Kind.TOTAL) | (figures.kinds == Kind.SIZE)
    low[stated] = high[stated] = value[stated]
    for i in np.flatnonzero(np.diff(figures.at) <= 5):
        by_kind = {figures.kinds[j]: value[j] for j in (i, i + 1)}
        if Kind.TOTAL in by_kind and len(by_kind) == 2:
            low[i : i + 2] = high[i : i + 2] = by_kind[Kind.TOTAL]
        elif by_kind.get(Kind.PERCENT, 0) > 0.5 and Kind.EVENTS in by_kind and np.isinf(high[i : i + 2]).all():
            percent = by_kind[Kind.PERCENT]
            error = 0.5 if percent.is_integer() else 0.05
            low[i : i + 2], high[i : i + 2] = (100 * by_kind[Kind.EVENTS] / (percent + e) for e in (error, -error))
    known = np.isfinite(high)
    return (known[:, None] & known) * (1 + ((low[:, None] <= high) & (low <= high[:, None])))


class _Places:
    """What lies between two tokens."""

    def __init__(self, tokens: Tokens) -> None:
        self.sentence = tokens.sentence
        opens, closes = tokens.marks("("), tokens.marks(")")
        separators = (";",), ("vs", "compared", "than"), ("respectively",), ("%",), ("and", ",", "or")
        marks = np.column_stack([*(tokens.marks(*words) for words in separators), opens, closes])
        self.before = np.cumsum(marks, 0)
        self.respectively = np.bincount(self.sentence, marks[:, 2])[self.sentence] > 0

    def between(self, left: np.ndarray, right: np.ndarray) -> list[np.ndarray]:
        apart = self.sentence[right] - self.sentence[left]
        together = apart == 0
        crossed = np.abs(self.before[right] - self.before[left]) * together[..., None]
        return [
            len(_DISTANCES) + np.sign(right - left) * np.digitize(np.abs(right - left), _DISTANCES),
            3 + apart.clip(-3, 3),
            crossed[..., 0].clip(max=4),
            crossed[..., 1].clip(max=4),
            crossed[..., 2].clip(max=2),
            crossed[..., 3].clip(max=3),
            crossed[..., 4].clip(max=3),
            (crossed[..., 5] + crossed[..., 6]).clip(max=2),
            3 + (crossed[..., 5] - crossed[..., 6]).clip(-3, 3),
        ]


def _ranks(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each item's place among those with its key, and their number."""
    same = keys[:, None] == keys
    return np.tril(same, -1).sum(1), same.sum(1)


def _count_between(sorted_places: np.ndarray, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    low, high = np.minimum(left, right), np.maximum(left, right)
    return (np.searchsorted(sorted_places, high) - np.searchsorted(sorted_places, low, "right")).clip(min=0)


def _stack(columns: list[np.ndarray]) -> np.ndarray:
    return np.stack(np.broadcast_arrays(*columns), -1).astype(np.int64)


def _figure_pairs(
    tokens: Tokens,
    places: _Places,
    figures: Figures,
    mentions: Mentions,
    ranks: np.ndarray,
    counts: np.ndarray,
    fits: np.ndarray,
) -> np.ndarray:
    left, right, kinds = figures.at[:, None], figures.at[None, :], figures.kinds
    value = tokens.values[figures.at]
    events, percent, totals = kinds == Kind.EVENTS, kinds == Kind.PERCENT, (kinds == Kind.TOTAL) | (kinds == Kind.SIZE)
    together = tokens.sentence[left] == tokens.sentence[right]
    trio = np.zeros((len(kinds), len(kinds)), bool)
    e, p = np.nonzero(together & events[:, None] & percent)
    pair, t = np.nonzero(agree(value[e, None], value, value[p, None]) & totals)
    trio[e[pair], p[pair]] = trio[e[pair], t] = trio[p[pair], t] = True
    steps = np.abs(ranks[:, None] - ranks)
    return _stack(
        [
            *places.between(left, right),
            kinds[:, None] * len(Kind) + kinds,
            _count_between(mentions.first, left, right).clip(max=3),
            together * (1 + steps.clip(max=5)),
            together * (1 + (2 * steps == counts[:, None]) + 2 * (steps % 2)).clip(max=3),
            (trio | trio.T) * 1 + ((value[:, None] == value) & ~(trio | trio.T)) * 2,
            fits,
            together * (1 + (ranks[:, None] // 2 == ranks // 2)),
        ]
    )


def _figure_mentions(
    tokens: Tokens,
    places: _Places,
    figures: Figures,
    mentions: Mentions,
    ranks: np.ndarray,
    counts: np.ndarray,
    fits: np.ndarray,
) -> np.ndarray:
    left, first = figures.at[:, None], mentions.first
    right = np.where(first > left, first, mentions.last)
    sentence = tokens.sentence[first]
    mention_ranks, mention_counts = _ranks(sentence)
    # A run is a list of mentions, such as "the 5 mg, 10 mg and placebo groups".
    run = np.cumsum((first - np.roll(mentions.last, 1) > 7) | (sentence != np.roll(sentence, 1)))
    run_ranks, run_counts = _ranks(run)
    rank, count = ranks[:, None], counts[:, None]
    sizes = np.flatnonzero(figures.kinds == Kind.SIZE)
    size_fit = np.zeros((len(figures.at), len(first)), int)
    if len(sizes):
        gaps = figures.at[sizes] - mentions.last[:, None]
        gaps = np.where(gaps > 0, gaps, 2 * (first[:, None] - figures.at[sizes]))
        size_fit = fits[:, sizes[gaps.argmin(1)]] * (gaps.min(1) < 14)
    return _stack(
        [
            *places.between(left, right),
            _count_between(first, left, right).clip(max=4),
            _count_between(figures.at, left, right).clip(max=4),
            figures.kinds[:, None],
            (mention_counts > 1) * (1 + (rank % mention_counts == mention_ranks)),
            (run_counts > 1) * (1 + (rank % run_counts == run_ranks)),
            (run_counts > 1) * (1 + (rank * run_counts // count == run_ranks)),
            (run_counts > 1) * (1 + (count % run_counts == 0)),
            np.where(
                sentence == tokens.sentence[left], 3 + places.respectively[left], np.minimum(mention_counts - 1, 2)
            ),
            4 * (rank % 2 + 2 * (rank == count - 1)) + (mention_ranks == 0) + 2 * (mention_ranks == mention_counts - 1),
            size_fit,
        ]
    )


def _figure_words(
    places: _Places, figures: Figures, window: np.ndarray, ranks: np.ndarray, counts: np.ndarray, in_group: np.ndarray
) -> np.ndarray:
    left = figures.at[:, None]
    return _stack(
        [
            *places.between(left, window),
            _count_between(figures.at, left, window).clip(max=4),
            ranks[:, None].clip(max=4),
            (counts - 1 - ranks)[:, None].clip(max=4),
            (window == left) + 2 * (in_group[window] & (window != left)),
            places.respectively[left],
        ]
    )


def _mention_pairs(tokens: Tokens, places: _Places, mentions: Mentions) -> np.ndarray:
    first, last = mentions.first, mentions.last
    left, right = np.minimum(last[:, None], last), np.maximum(first[:, None], first)
    ranks, counts = _ranks(tokens.sentence[first])
    listed = (counts[:, None] > 1) & (counts > 1)
    names = name_pair_features(tokens, mentions)[mentions.name_of][:, mentions.name_of]
    order = listed * (1 + (counts[:, None] == counts) * (1 + (ranks[:, None] == ranks)))
    place = _stack([*places.between(left, right), _count_between(first, left, right).clip(max=3), order])
    return np.concatenate([place, names], -1)
