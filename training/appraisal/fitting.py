"""Fit the linear models of `acres_db.evidence.linear`."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from acres_db.evidence.linear import Features, vector


def feature_rows(examples: Iterable[Features], at_least: int, most: int | None = None) -> dict[str, int]:
    """Number, from 1, the commonest features that `at_least` examples have."""
    counts = Counter(feature for bag, values in examples for feature in {*bag, *values})
    kept = sorted((name for name, count in counts.items() if count >= at_least), key=lambda name: (-counts[name], name))
    return {name: row for row, name in enumerate(sorted(kept[:most]), 1)}


def feature_matrix(examples: Sequence[Features], rows: Mapping[str, int]) -> sparse.csr_matrix:
    """The vectors that `LinearModel.score` sees, without the bias."""
    vectors = [vector(rows, *example) for example in examples]
    columns = np.fromiter(chain.from_iterable(columns for columns, _ in vectors), dtype=np.int32) - 1
    values = np.fromiter(chain.from_iterable(values for _, values in vectors), dtype=np.float64)
    starts = np.cumsum([0, *(len(columns) for columns, _ in vectors)])
    return sparse.csr_matrix((values, columns, starts), shape=(len(examples), len(rows)))


def fit_weights(
    matrix: sparse.csr_matrix, labels: Collection[object], c: float, sample_weight: Sequence[float] | None = None
) -> np.ndarray:
    """Logistic regression: the bias, then a row a feature; a column a label in sorted order, or one for two labels."""
    model = LogisticRegression(C=c, max_iter=300, solver="newton-cg", tol=3e-5).fit(
        matrix, labels, sample_weight=sample_weight
    )
    return np.vstack([model.intercept_, model.coef_.T]).astype(np.float32)


def fit_ranker(lists: Sequence[np.ndarray], right: Sequence[int], penalty: float = 2e-3) -> np.ndarray:
    """Weights under which a softmax over the rows of each list picks the right one."""
    features = np.vstack(lists).astype(np.float64)
    sizes = [len(rows) for rows in lists]
    starts = np.cumsum([0, *sizes[:-1]])
    wanted = np.mean([rows[at] for rows, at in zip(lists, right, strict=True)], axis=0)

    def cost(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(features @ weights)
        totals = np.add.reduceat(odds, starts)
        expected = features.T @ (odds / np.repeat(totals, sizes)) / len(lists)
        return np.log(
            totals
        ).mean() - wanted @ weights + penalty * weights @ weights, expected - wanted + 2 * penalty * weights

    return minimize(cost, np.zeros(features.shape[1]), jac=True, method="L-BFGS-B").x
