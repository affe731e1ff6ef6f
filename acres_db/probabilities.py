"""From logits to probabilities, and the mean of several networks' logits."""

from collections.abc import Sequence

import numpy as np


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(logits / 2)


def chance_of(logit: float) -> float:
    return float(sigmoid(np.asarray(logit)))


def softmax(logits: np.ndarray, axis: int = -1) -> np.ndarray:
    weights = np.exp(logits - logits.max(axis, keepdims=True))
    return weights / weights.sum(axis, keepdims=True)


def mean_logits(logits: Sequence[np.ndarray], choices: Sequence[slice]) -> np.ndarray:
    """The logits of the mean probabilities, so that networks that disagree leave doubt, however sure each is.

    The columns in each of `choices` are alternatives. Any other column is a yes or a no.
    """
    yes = sigmoid(np.array(logits, float)).mean(0).clip(1e-9, 1 - 1e-9)
    mean = np.log(yes / (1 - yes))
    for columns in choices:
        mean[:, columns] = mean_choice([own[:, columns] for own in logits])
    return mean


def mean_choice(logits: Sequence[np.ndarray]) -> np.ndarray:
    """The same, where the second axis holds the alternatives."""
    return np.log(softmax(np.array(logits), 2).mean(0) + 1e-30)
