"""Which numbers of an abstract fit together. Arithmetic tells a count from a total, and one group from another."""

import numpy as np

from acres_db.text.tokens import Tokens

_NEARBY = 9  # tokens between the parts of "17 of the 37 patients (46%)"
_MOST_NUMBERS = 300


def rounding_error(percent: np.ndarray) -> np.ndarray:
    """How far a true percentage can lie from a printed one."""
    return np.where(percent == np.round(percent), 0.51, 0.061)


def agree(events: np.ndarray, total: np.ndarray, percent: np.ndarray) -> np.ndarray:
    return np.abs(100 * events / np.maximum(total, 1) - percent) <= rounding_error(percent)


def number_features(tokens: Tokens) -> np.ndarray:
    """Six columns of small integers for each token, 0 for those that are not numbers."""
    features = np.zeros((len(tokens), 6), np.int64)
    at = np.array([i for i in np.flatnonzero(~np.isnan(tokens.values)) if tokens.words[i][0].isdigit()], int)
    at = at[:_MOST_NUMBERS]
    if not len(at):
        return features
    value, sentence = tokens.values[at], tokens.sentence[at]
    is_percent = np.array([tokens.words[i + 1 : i + 2] == ["%"] for i in at])
    whole = (value == np.round(value)) & ~is_percent
    near = (np.abs(at[:, None] - at) <= _NEARBY) & (sentence[:, None] == sentence)

    counts, percents = np.nonzero(near & whole[:, None] & is_percent & (value > 0))
    fits = agree(value[counts, None], value, value[percents, None]) & whole & (value >= 5)
    fits &= counts[:, None] != np.arange(len(at))
    for column, found in enumerate((fits & near[counts], fits & ~near[counts])):
        pairs, totals = np.nonzero(found)
        for part, members in enumerate((counts[pairs], percents[pairs], totals), 1):
            features[at[members], column] = part

    large = np.flatnonzero(whole & (value >= 8))
    first, second = large[np.array(np.nonzero(np.triu(np.abs(at[large, None] - at[large]) < 45, 1)))]
    alike = np.maximum(value[first], value[second]) <= 3.3 * np.minimum(value[first], value[second])
    parts, sums = np.nonzero((value[first] + value[second])[alike, None] == value[large])
    features[at[first[alike][parts]], 2] = features[at[second[alike][parts]], 2] = 1
    features[at[large[sums]], 2] += 2

    for kind in (np.flatnonzero(is_percent), np.flatnonzero(~is_percent)):
        step = np.where(np.diff(sentence[kind]) == 0, np.sign(np.diff(value[kind])) + 2, 0)
        features[at[kind[1:]], 3] = features[at[kind[:-1]], 4] = step
    features[at[is_percent], 5] = np.bincount(sentence[is_percent]).clip(max=7)[sentence[is_percent]]
    return features
