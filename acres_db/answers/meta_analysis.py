"""A random-effects meta-analysis of risk ratios, as metafor's `rma(measure="RR", method="REML", test="knha")`.

Hartung and Knapp's interval shrinks towards nothing when a few trials happen to give the same ratio. Where it is
narrower than the classical interval (metafor's `test="z"`), the classical one is given.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

_Z = 1.959963984540054


class Counts(NamedTuple):
    treatment_events: int
    treatment_total: int
    control_events: int
    control_total: int


class Ratio(NamedTuple):
    value: float
    low: float
    high: float


@dataclass(frozen=True, slots=True)
class MetaAnalysis:
    pooled: Ratio
    tau_squared: float
    i_squared: float
    trials: tuple[Ratio, ...]
    weights: tuple[float, ...]  # they add up to 1


def meta_analyse(trials: Sequence[Counts]) -> MetaAnalysis:
    """Pool two or more trials."""
    effects, variances = zip(*map(_log_risk_ratio, trials), strict=True)
    freedom = len(trials) - 1
    tau_squared = _reml(effects, variances)
    weights, mean, scatter = _fit(effects, variances, tau_squared)
    margin = max(student_975(freedom) * math.sqrt(scatter / freedom), _Z) / math.sqrt(sum(weights))
    fixed = [1 / variance for variance in variances]
    typical_variance = freedom * sum(fixed) / (sum(fixed) ** 2 - sum(weight**2 for weight in fixed))
    return MetaAnalysis(
        pooled=_ratio(mean, margin),
        tau_squared=tau_squared,
        i_squared=tau_squared / (tau_squared + typical_variance),
        trials=tuple(_ratio(y, _Z * math.sqrt(v)) for y, v in zip(effects, variances, strict=True)),
        weights=tuple(weight / sum(weights) for weight in weights),
    )


def _ratio(log: float, margin: float) -> Ratio:
    return Ratio(math.exp(log), math.exp(log - margin), math.exp(log + margin))


def _log_risk_ratio(trial: Counts) -> tuple[float, float]:
    """The estimate and its variance. A table with an empty cell gets 0.5 added to every cell."""
    a, n1, c, n2 = map(float, trial)
    if 0 in (a, n1 - a, c, n2 - c):
        a, n1, c, n2 = a + 0.5, n1 + 1, c + 0.5, n2 + 1
    return math.log(a / n1 / (c / n2)), 1 / a - 1 / n1 + 1 / c - 1 / n2


def _fit(effects: Sequence[float], variances: Sequence[float], tau_squared: float) -> tuple[list[float], float, float]:
    weights = [1 / (variance + tau_squared) for variance in variances]
    mean = sum(w * y for w, y in zip(weights, effects, strict=True)) / sum(weights)
    return weights, mean, sum(w * (y - mean) ** 2 for w, y in zip(weights, effects, strict=True))


def _reml(effects: Sequence[float], variances: Sequence[float]) -> float:
    """The restricted likelihood can have two peaks, so a coarse scan picks the higher before it is refined."""

    def deviance(tau_squared: float) -> float:
        weights, _, scatter = _fit(effects, variances, tau_squared)
        return scatter + math.log(sum(weights)) - sum(map(math.log, weights))

    def is_past_peak(tau_squared: float) -> bool:
        weights, mean, _ = _fit(effects, variances, tau_squared)
        spread = sum((w * (y - mean)) ** 2 for w, y in zip(weights, effects, strict=True))
        return spread + sum(w**2 for w in weights) / sum(weights) < sum(weights)

    grid = [0.0, *(2.0**power for power in range(-16, 9))]
    best = min(range(len(grid) - 1), key=lambda at: deviance(grid[at]))
    if best == 0 and is_past_peak(0.0):
        return 0.0
    return _bisect(is_past_peak, grid[max(best - 1, 0)], grid[best + 1])


def student_975(freedom: int) -> float:
    """The 97.5th centile of Student's t, from its closed form. Importing SciPy takes longer than a whole answer."""

    def is_past(angle: float) -> bool:
        odd = freedom % 2
        term, total = math.cos(angle) ** odd, 0.0
        for power in range(odd, freedom - 1, 2):
            total += term
            term *= math.cos(angle) ** 2 * (power + 1) / (power + 2)
        within = math.sin(angle) * total
        return ((angle + within) * 2 / math.pi if odd else within) > 0.95

    return math.sqrt(freedom) * math.tan(_bisect(is_past, 0.0, math.pi / 2))


def _bisect(is_past: Callable[[float], bool], low: float, high: float) -> float:
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (low, middle) if is_past(middle) else (middle, high)
    return low
