"""Signs for and against one comparison: its arithmetic, the abstract's own statistics, and its surroundings."""

import math

import numpy as np

from acres_db.trials.arithmetic import agree
from acres_db.trials.arms import Arm
from acres_db.trials.attribution import disagreement
from acres_db.trials.drafts import Draft, RowDraft
from acres_db.trials.effects import RATIOS
from acres_db.trials.link_features import Kind
from acres_db.trials.reading import Reading
from acres_db.trials.results import rough_risk
from acres_db.trials.table import size_fits

_RESTRICTING = frozenset("among these subgroup subgroups subset subpopulation stratum cohort".split())


def arithmetic_signs(reading: Reading, result: RowDraft, pair: int, arms: tuple[Arm, Arm]) -> dict[str, float]:
    a, b = cells = [result.row.cells[cell] for cell in result.pairs[pair]]
    measurements = [result.measurements[cell] for cell in result.pairs[pair]]
    sized = [
        (cell, measurement, reading.tokens.values[arm.size_at])
        for cell, measurement, arm in zip(cells, measurements, arms, strict=True)
        if arm.size_at is not None
    ]
    fits = [size_fits(reading, cell.at, size) for cell, _, size in sized]
    return {
        "counts_only": any(cell.at.keys() == {Kind.EVENTS} for cell in cells),
        "count_and_percent": len(a.figures) == len(b.figures) == 2,
        "unlike_cells": a.at.keys() != b.at.keys(),
        "inconsistent": any(
            not agree(*map(np.array, (m.events, m.total.value, m.percent)))
            for m in measurements
            if m.total and m.events is not None and m.percent is not None
        ),
        "size_confirmed": any(fits),
        "size_denied": False in fits,
        "few_of_the_group": any(m.total and m.total.value < 0.7 * size for _, m, size in sized),
    }


def statistics_signs(result: RowDraft, pair: int) -> dict[str, float]:
    first, second = (rough_risk(result.measurements[cell]) for cell in result.pairs[pair])
    statistics = result.pair_statistics[pair]
    gaps = [gap for found in statistics if (gap := disagreement(found, first, second)) is not None]
    ratios = [found.effect for found in statistics if found.effect.kind in RATIOS]
    backwards = False
    if ratios and ratios[0].value and first is not None and second is not None:
        # A ratio is of the tested group over the other. That of a hazard falls as survival rises.
        of_survival = ratios[0].kind == "hazard ratio" and result.words.polarity.argmax() == 0
        backwards = (ratios[0].value - 1) * (first - second) * (-1 if of_survival else 1) < -0.002
    return {
        "effect_agrees": bool(gaps) and min(gaps) < 0.15,
        "effect_contradicts": bool(gaps) and min(gaps) > 0.35,
        "effect_backwards": backwards,
        "tested": bool(result.statistics),
    }


def context_signs(draft: Draft, result: RowDraft, pair: int) -> dict[str, float]:
    reading, row, words = draft.reading, result.row, result.words
    a, b = (row.cells[cell] for cell in result.pairs[pair])
    sentence = reading.tokens.sentence_range(a.first)
    unused = np.isin(reading.figures.kinds, (Kind.EVENTS, Kind.PERCENT)) & np.isin(reading.figures.at, sentence)
    unused[[figure for other in draft.rows for figure in other.row.figures]] = False
    restricting = not _RESTRICTING.isdisjoint(reading.tokens.words[sentence.start : a.first])
    return {
        "subgroup": words.subgroup is not None,
        "restricted": restricting and not words.subgroup,
        "generic": words.generic,
        "announced": words.announced,
        "defined": words.definition_chance,
        "outcome_length": math.log(1 + words.outcome[1] - words.outcome[0]) - 1 if words.outcome else 0,
        "twin": any(other is not result and _says(reading, other) == _says(reading, result) for other in draft.rows),
        "shared": row.shared > 0,
        "extra_cells": math.log(len(row.cells) / 2),
        "unused_arms": min(3, len(draft.is_control) - len(row.cells)),
        "unused_figures": min(2, unused.sum()),
        "rows_in_sentence": math.log(sum(other.row.cells[0].first in sentence for other in draft.rows) or 1),
        "two_sentences": b.first not in sentence,
        "one_control": draft.is_control[a.arm] != draft.is_control[b.arm],
    }


def _says(reading: Reading, result: RowDraft) -> tuple:
    """What a row is about. Of two rows about the same thing, at least one lacks a word that matters."""
    words = result.words
    extents = words.definition if words.generic else words.outcome, words.time, words.subgroup
    return *(extent and reading.tokens.words[extent[0] : extent[1] + 1] for extent in extents), result.analysis
