"""The probability that a whole comparison is right, from how sure each step was and from checks of arithmetic."""

import gzip
import json
from collections.abc import Callable
from functools import cache
from importlib.resources import files

import numpy as np

from acres_db.probabilities import sigmoid, softmax
from acres_db.trials.checks import arithmetic_signs, context_signs, statistics_signs
from acres_db.trials.drafts import Draft, RowDraft
from acres_db.trials.link_features import Kind
from acres_db.trials.mentions import Extent
from acres_db.trials.outputs import Bond, NameTrait, Tag
from acres_db.trials.reading import Reading
from acres_db.trials.results import rough_risk

Evidence = dict[str, float]
Judge = Callable[[Evidence], float]

_MOST_IF_CONTRADICTED = 0.85  # too rare to learn from, and too grave to trust


def evidence_for(draft: Draft, result: RowDraft, pair: int) -> Evidence:
    """Probabilities, named "p_...", and signs for or against one pair of a row."""
    assert draft.arms
    reading, arms, row, words = draft.reading, draft.arms, result.row, result.words
    a, b = (row.cells[cell] for cell in result.pairs[pair])
    risks = [rough_risk(result.measurements[cell]) for cell in result.pairs[pair]]
    arm_a, arm_b = arms.arms[a.arm], arms.arms[b.arm]
    one_result = reading.links["bonds"][..., Bond.RESULT]
    outsiders = [f for other in draft.rows if other is not result for f in other.row.figures]
    shown = [reading.mentions.name_of[arm.shown] for arm in (arm_a, arm_b)]
    # A cell is rightly named if whichever name it points at is an alias of the name shown.
    named = [arms.name_chances[cell.figures].mean(0) @ arms.alike[:, shown] for cell in (a, b)]
    straight, crossed = a.chances[a.arm] * b.chances[b.arm], a.chances[b.arm] * b.chances[a.arm]
    free = [1 - cell.chances[other.arm] + 1e-6 for cell, other in ((a, b), (b, a))]
    return {
        "p_trial": reading.trial,
        "p_figures": min(a.certainty, b.certainty),
        "p_surer_figure": max(a.certainty, b.certainty),
        "p_together": row.shared or float(sigmoid(one_result[np.ix_(a.figures, b.figures)]).mean()),
        "p_apart": 1 - float(sigmoid(one_result[np.ix_(a.figures + b.figures, outsiders)]).max(initial=0)),
        "p_order": 1.0 if row.shared or risks[0] == risks[1] else straight / (straight + crossed),
        "p_arms": 1.0 if row.shared else min(1.0, a.chances[a.arm] / free[0]) * min(1.0, b.chances[b.arm] / free[1]),
        "p_named": 1.0 if row.shared else min(named[0][0], named[1][1]),
        "p_distinct": 1 - float(arms.alike[shown[0], shown[1]]),
        "p_real_arms": min(arm_a.certainty, arm_b.certainty),
        "p_shown": float(min(reading.mention_scores[arm_a.shown], reading.mention_scores[arm_b.shown])),
        "p_outcome": words.definition_chance if words.generic else words.outcome_chance,
        "p_polarity": float(words.polarity[:2].max()),
        "p_phrase": words.polarity_agreement,
        "p_real_names": float(sigmoid(reading.links["names"][shown, NameTrait.REAL]).min()),
        "p_telling": float(sigmoid(reading.links["names"][shown, NameTrait.TELLING]).min()),
        "p_tagged_outcome": _tagged_as_outcome(reading, words.outcome),
        "p_whole_trial": 1 - words.subgroup_chance,
        "p_size": min(arms.arms[c.arm].size_chance if c.at.keys() == {Kind.EVENTS} else 1.0 for c in (a, b)),
        **arithmetic_signs(reading, result, pair, (arm_a, arm_b)),
        **statistics_signs(result, pair),
        **context_signs(draft, result, pair),
    }


def _tagged_as_outcome(reading: Reading, extent: Extent | None) -> float:
    return float(1 - softmax(reading.tags[extent[0] : extent[1] + 1, Tag.OUTCOME])[:, 0].mean()) if extent else 0.5


def as_vector(evidence: Evidence) -> np.ndarray:
    """Each probability counts twice: its logarithm punishes doubt, and its log-odds reward certainty."""
    chances = np.array([value for name, value in evidence.items() if name.startswith("p_")], float).clip(0.01, 0.999)
    signs = [value for name, value in evidence.items() if not name.startswith("p_")]
    return np.concatenate([2 * np.log(chances), np.log(chances / (1 - chances)) / 3, np.array(signs, float), [1.0]])


@cache
def _weights() -> np.ndarray:
    return np.array(json.loads(gzip.decompress((files("acres_db.models") / "trial_confidence.json.gz").read_bytes())))


def judge_with(weights: np.ndarray) -> Judge:
    def judge(evidence: Evidence) -> float:
        chance = float(sigmoid(as_vector(evidence) @ weights))
        return min(chance, _MOST_IF_CONTRADICTED) if evidence["effect_contradicts"] else chance

    return judge


def shipped_judge(evidence: Evidence) -> float:
    return judge_with(_weights())(evidence)
