"""Average-link clustering of a few items."""

import numpy as np


def cluster(alike: np.ndarray, threshold: float, weights: np.ndarray | None = None) -> list[list[int]]:
    """Merge the two most alike clusters until none reach `threshold`. A likeness of -inf forbids a merge."""
    clusters = [[item] for item in range(len(alike))]
    alike, mass = alike.astype(float), np.ones(len(alike)) if weights is None else weights.astype(float)
    np.fill_diagonal(alike, -np.inf)
    while alike.size and alike.max() > threshold:
        kept, merged = sorted(divmod(int(alike.argmax()), len(alike)))
        alike[kept] = alike[:, kept] = (mass[kept] * alike[kept] + mass[merged] * alike[merged]) / (
            mass[kept] + mass[merged]
        )
        alike[merged] = alike[:, merged] = -np.inf
        mass[kept] += mass[merged]
        clusters[kept] += clusters[merged]
        clusters[merged] = []
    return [sorted(items) for items in clusters if items]
