"""A trial's results before they are judged: each row with its words, measurements, statistics and pairs."""

from dataclasses import dataclass

import numpy as np

from acres_db.trials.arms import Arms, find_arms
from acres_db.trials.attribution import attribute, pair_statistics
from acres_db.trials.effects import Found, find_effects
from acres_db.trials.qualifiers import analysis_of
from acres_db.trials.reading import Reading
from acres_db.trials.report import Analysis, Measurement
from acres_db.trials.results import compared_cells, controls_among, measure, rough_risk
from acres_db.trials.row_words import RowWords, row_words
from acres_db.trials.table import Row, find_rows

_SURE_ARM = 0.85  # an arm with no figures needs this much to be listed


@dataclass(frozen=True)
class RowDraft:
    row: Row
    words: RowWords
    analysis: Analysis | None
    measurements: list[Measurement]
    pairs: list[tuple[int, int]]  # of cells
    statistics: list[Found]
    pair_statistics: list[list[Found]]


@dataclass(frozen=True)
class Draft:
    reading: Reading
    arms: Arms | None
    is_control: dict[int, bool]  # for each arm that is kept
    rows: list[RowDraft]
    spare_effects: list[Found]


def draft_trial(reading: Reading) -> Draft:
    # A second opinion on the design, since an NNT must come from randomized groups.
    randomized = reading.trial >= 0.5
    tokens, effects = reading.tokens, find_effects(reading.tokens) if randomized else []
    if not reading.links:
        return Draft(reading, None, {}, [], effects)
    arms = find_arms(reading)
    rows = find_rows(reading, arms, effects) if randomized else []
    measured = {cell.arm for row in rows for cell in row.cells}
    surest = sorted(
        (n for n, arm in enumerate(arms.arms) if len(arm.doses) < 2), key=lambda number: -arms.arms[number].certainty
    )
    kept = sorted(
        measured.union(n for rank, n in enumerate(surest) if arms.arms[n].certainty > (_SURE_ARM if rank > 1 else 0.3))
    )
    is_control = dict(zip(kept, controls_among([arms.arms[n] for n in kept]) if kept else [], strict=True))

    figure_tokens = np.unique([at for row in rows for cell in row.cells for at in cell.at.values()])
    words = [row_words(reading, row, figure_tokens) for row in rows]
    places = [tokens.sentence[row.cells[0].first] for row in rows]
    analyses = [
        analysis_of(tokens, row, [r for r, p in zip(rows, places, strict=True) if p == place])
        for row, place in zip(rows, places, strict=True)
    ]
    measurements = [
        measure(reading, arms, row, whole_groups=not own.subgroup and analysis != "per-protocol")
        for row, own, analysis in zip(rows, words, analyses, strict=True)
    ]
    statistics = attribute(reading, rows, [list(map(rough_risk, own)) for own in measurements], effects)
    drafts = []
    for row, own_words, analysis, own_measurements, own_statistics in zip(
        rows, words, analyses, measurements, statistics, strict=True
    ):
        pairs = compared_cells(row, is_control)
        shares = pair_statistics(reading, arms, row, pairs, own_statistics)
        drafts.append(RowDraft(row, own_words, analysis, own_measurements, pairs, own_statistics, shares))
    used = {found.first for own in statistics for found in own}
    return Draft(reading, arms, is_control, drafts, [found for found in effects if found.first not in used])
