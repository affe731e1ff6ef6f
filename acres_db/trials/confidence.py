"""The probability that a whole comparison is right, from how sure each step was and from checks of arithmetic."""

import gzip
import json
import math
from collections.abc import Callable
from functools import cache
from importlib.resources import files

import numpy as np

from acres_db.trials.arithmetic import agree
from acres_db.trials.attribution import disagreement
from acres_db.trials.drafts import Draft, RowDraft
from acres_db.trials.link_features import Kind
from acres_db.trials.mentions import Extent
from acres_db.trials.outputs import Bond, NameTrait, Tag
from acres_db.trials.reading import Reading, sigmoid, softmax
from acres_db.trials.results import rough_risk
from acres_db.trials.table import size_fits

Evidence = dict[str, float]
Judge = Callable[[Evidence], float]

_RESTRICTING = frozenset("among these subgroup subgroups subset subpopulation stratum cohort".split())


def evidence_for(draft: Draft, result: RowDraft, pair: int) -> Evidence:
    """Probabilities, named "p_...", and signs for or against one pair of a row."""
    assert draft.arms
    reading, arms, row, words = draft.reading, draft.arms, result.row, result.words
    a, b = (row.cells[cell] for cell in result.pairs[pair])
    measurements = [result.measurements[cell] for cell in result.pairs[pair]]
    risks = list(map(rough_risk, measurements))
    arm_a, arm_b = arms.arms[a.arm], arms.arms[b.arm]
    bonds = sigmoid(reading.links["bonds"])
    outsiders = [f for other in draft.rows if other is not result for f in other.row.figures]
    shown = [reading.mentions.name_of[arm.shown] for arm in (arm_a, arm_b)]
    # A cell is rightly named if whichever name it points at is an alias of the name shown.
    named = [arms.name_chances[cell.figures].mean(0) @ arms.alike[:, shown] for cell in (a, b)]
    straight, crossed = a.chances[a.arm] * b.chances[b.arm], a.chances[b.arm] * b.chances[a.arm]
    free = [1 - cell.chances[other.arm] + 1e-6 for cell, other in ((a, b), (b, a))]
    gaps = [gap for found in result.pair_statistics[pair] if (gap := disagreement(found, *risks)) is not None]
    fits = [
        size_fits(reading, c.at, reading.tokens.values[at])
        for c, at in ((a, arm_a.size_at), (b, arm_b.size_at))
        if at is not None
    ]
    inconsistent = any(
        m.total
        and m.events is not None
        and m.percent is not None
        and not agree(*map(np.array, (m.events, m.total.value, m.percent)))
        for m in measurements
    )
    by_count = [
        (arm.size_chance, m)
        for arm, m, c in zip((arm_a, arm_b), measurements, (a, b), strict=True)
        if c.at.keys() == {Kind.EVENTS}
    ]
    sentence = reading.tokens.sentence_range(a.first)
    return {
        "p_trial": reading.trial,
        "p_figures": min(a.certainty, b.certainty),
        "p_surer_figure": max(a.certainty, b.certainty),
        "p_together": row.shared or float(bonds[np.ix_(a.figures, b.figures)][..., Bond.RESULT].mean()),
        "p_apart": 1 - float(bonds[np.ix_(a.figures + b.figures, outsiders)][..., Bond.RESULT].max(initial=0)),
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
        "p_size": min((chance for chance, _ in by_count), default=1.0),
        "subgroup": words.subgroup is not None,
        "generic": words.generic,
        "defined": words.definition_chance,
        "shared": row.shared > 0,
        "extra_cells": math.log(len(row.cells) / 2),
        "unused_arms": min(3, len(draft.is_control) - len(row.cells)),
        "rows_in_sentence": math.log(
            sum(other.row.cells[0].first in reading.tokens.sentence_range(a.first) for other in draft.rows) or 1
        ),
        "two_sentences": reading.tokens.sentence[a.first] != reading.tokens.sentence[b.first],
        "counts_only": bool(by_count),
        "count_and_percent": len(a.figures) == len(b.figures) == 2,
        "unlike_cells": a.at.keys() != b.at.keys(),
        "inconsistent": inconsistent,
        "size_confirmed": any(fits),
        "size_denied": False in fits,
        "effect_agrees": bool(gaps) and min(gaps) < 0.15,
        "effect_contradicts": bool(gaps) and min(gaps) > 0.35,
        "tested": bool(result.statistics),
        "twin": any(other is not result and _says(reading, other) == _says(reading, result) for other in draft.rows),
        "few_of_the_group": any(
            m.total and arm.size_at is not None and m.total.value < 0.7 * reading.tokens.values[arm.size_at]
            for m, arm in zip(measurements, (arm_a, arm_b), strict=True)
        ),
        "restricted": not words.subgroup
        and not _RESTRICTING.isdisjoint(reading.tokens.words[sentence.start : a.first]),
        "outcome_length": math.log(1 + words.outcome[1] - words.outcome[0]) - 1 if words.outcome else 0,
        "spare_figures": min(
            2,
            sum(
                kind in (Kind.EVENTS, Kind.PERCENT) and at in sentence and figure not in outsiders + row.figures
                for figure, (at, kind) in enumerate(
                    zip(reading.figures.at.tolist(), reading.figures.kinds, strict=True)
                )
            ),
        ),
        "one_control": draft.is_control[a.arm] != draft.is_control[b.arm],
    }


def _says(reading: Reading, result: RowDraft) -> tuple:
    """What a row is about. Of two rows about the same thing, at least one lacks a word that matters."""
    words = result.words
    extents = words.definition if words.generic else words.outcome, words.time, words.subgroup
    return *(extent and reading.tokens.words[extent[0] : extent[1] + 1] for extent in extents), result.analysis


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


def shipped_judge(evidence: Evidence) -> float:
    return float(sigmoid(as_vector(evidence) @ _weights()))
