"""Rebuild the table behind the prose: figures into cells, cells into rows, and each cell under its arm."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import linear_sum_assignment

from acres_db.probabilities import sigmoid
from acres_db.text.tokens import Tokens
from acres_db.trials.arithmetic import agree
from acres_db.trials.arms import Arms
from acres_db.trials.clustering import cluster
from acres_db.trials.effects import Found
from acres_db.trials.link_features import Kind
from acres_db.trials.outputs import Bond, Trait
from acres_db.trials.reading import Reading

_SAME_ARM_PENALTY = 0.8
_SAME_ROW = 0.4
_SAME_ROW_IF_ALONE = 0.08  # two cells that no row wants are often each other's


@dataclass(frozen=True)
class Cell:
    """One measurement, such as "17/37 (46%)"."""

    figures: list[int]  # its count and its percentage
    at: dict[Kind, int]  # tokens, with the total's
    certainty: float
    chances: np.ndarray  # of each arm
    arm: int = -1

    @property
    def first(self) -> int:
        return min(at for kind, at in self.at.items() if kind != Kind.TOTAL)


@dataclass(frozen=True)
class Row:
    """The cells of one outcome at one time, in text order."""

    cells: list[Cell]
    shared: float = 0.0  # above 0 where one figure is given for all arms

    @property
    def figures(self) -> list[int]:
        return sorted({figure for cell in self.cells for figure in cell.figures})


def find_rows(reading: Reading, arms: Arms, effects: list[Found]) -> list[Row]:
    cells = _find_cells(reading, arms, effects)
    if not cells or len(arms.arms) < 2:
        return []
    members = np.zeros((len(cells), len(reading.figures.at)))
    for row, cell in zip(members, cells, strict=True):
        row[cell.figures] = 1 / len(cell.figures)
    together = sigmoid(members @ reading.links["bonds"][..., Bond.RESULT] @ members.T)
    # Two cells of one arm are not in one row.
    chances = np.array([cell.chances for cell in cells])
    same_arm = (chances @ chances.T + sigmoid(members @ reading.links["bonds"][..., Bond.GROUP] @ members.T)) / 2
    together *= 1 - _SAME_ARM_PENALTY * same_arm
    shared = members @ sigmoid(reading.links["traits"][:, Trait.SHARED])
    clusters = cluster(together, _SAME_ROW, np.array([cell.certainty for cell in cells]))
    lone = [items[0] for items in clusters if len(items) == 1 and shared[items[0]] < 0.5]
    second_chance = [
        [lone[item] for item in items] for items in cluster(together[np.ix_(lone, lone)], _SAME_ROW_IF_ALONE)
    ]
    rows = []
    for items in clusters + second_chance:
        if len(items) > 1:
            rows.append(Row(_assign([cells[item] for item in items], arms)))
        elif shared[items[0]] >= 0.5:
            likely = [number for number, arm in enumerate(arms.arms) if arm.certainty > 0.8 and len(arm.doses) < 2]
            rows.append(Row([replace(cells[items[0]], arm=arm) for arm in likely], float(shared[items[0]])))
    return sorted((row for row in rows if len(row.cells) > 1), key=lambda row: row.cells[0].first)


def _find_cells(reading: Reading, arms: Arms, effects: list[Found]) -> list[Cell]:
    at, kinds = reading.figures.at, reading.figures.kinds
    values = reading.tokens.values[at]
    whole = values == np.round(values)
    possible = ((kinds == Kind.EVENTS) & whole) | ((kinds == Kind.PERCENT) & (values <= 100))
    leads = np.flatnonzero(possible & ~np.isin(at, _statistics(reading.tokens, effects)))
    totals = np.flatnonzero((kinds == Kind.TOTAL) & whole & (values > 0))
    joined = sigmoid(reading.links["bonds"][..., Bond.MEASUREMENT])
    pairings = np.where(kinds[leads, None] == kinds[leads], -np.inf, joined[np.ix_(leads, leads)])
    cells = []
    for items in cluster(pairings, 0.4):
        figures = leads[items].tolist()
        parts = {Kind(kinds[figure]): figure for figure in figures}
        if len(totals):
            fit = joined[np.ix_(figures, totals)].mean(0)
            if Kind.EVENTS in parts:
                fit *= values[totals] >= values[parts[Kind.EVENTS]]
            if len(parts) == 2:
                fit += 0.25 * agree(values[parts[Kind.EVENTS]], values[totals], values[parts[Kind.PERCENT]])
            if fit.max() > 0.45:
                parts[Kind.TOTAL] = totals[fit.argmax()]
        certainty = float(np.mean([reading.kinds[at[figure], kinds[figure]] for figure in figures]))
        places = {kind: int(at[figure]) for kind, figure in parts.items()}
        cells.append(
            Cell(figures, places, certainty, _with_sizes(reading, arms, places, arms.chances[figures].mean(0)))
        )
    return cells


def _statistics(tokens: Tokens, effects: list[Found]) -> list[int]:
    """Tokens that are no group's figure: a reported effect with its interval, and the limits in "63% (57%; 70%)"."""
    found = [at for e in effects if e.effect.low is not None for at in range(e.first, e.last + 1)]
    words, values = tokens.words, tokens.values
    for at in (np.flatnonzero(tokens.marks("(")[2:-6]) + 2).tolist():
        if (
            words[at - 1] == words[at + 2] == words[at + 5] == "%"
            and words[at + 6] == ")"
            and words[at + 3] in (",", ";")
        ):
            low, middle, high = values[[at + 1, at - 2, at + 4]]
            found += [at + 1, at + 4] * bool(low < middle < high and 0.6 < (middle - low) / (high - middle) < 1.7)
    return found


def size_fits(reading: Reading, places: dict[Kind, int], size: float) -> bool | None:
    """Whether a cell's own numbers confirm a size, or contradict it. None where they cannot tell."""
    value = {kind: reading.tokens.values[at] for kind, at in places.items()}
    if Kind.TOTAL in value:
        return bool(value[Kind.TOTAL] == size)
    if value.get(Kind.EVENTS, 0) > size:
        return False
    if value.get(Kind.EVENTS) and Kind.PERCENT in value:
        events, percent = value[Kind.EVENTS], value[Kind.PERCENT]
        cut_short = percent % 1 and 0 <= 100 * events / size - percent < 0.1  # 7.29% printed as 7.2%
        return bool(cut_short or agree(events, np.array(size), percent))
    return None


def _with_sizes(reading: Reading, arms: Arms, places: dict[Kind, int], chances: np.ndarray) -> np.ndarray:
    """Favour the arms whose size the cell's numbers confirm."""
    fits = [
        arm.size_at is not None and size_fits(reading, places, reading.tokens.values[arm.size_at]) for arm in arms.arms
    ]
    weighted = (chances + 1e-4) * np.where([bool(fit) for fit in fits], 3.0, 1.0)
    return weighted / weighted.sum()


def _assign(cells: list[Cell], arms: Arms) -> list[Cell]:
    """Give each cell a different arm, by the Hungarian method. Cells beyond the number of arms are dropped."""
    chances = np.array([cell.chances * cell.certainty for cell in cells])
    chosen, taken = linear_sum_assignment(-np.log(chances))
    for number, arm in enumerate(arms.arms):
        # Beside one of its doses, the bare name of a drug stands for another of them.
        spare = [dose for dose in arm.doses if dose not in taken]
        if number in taken and 0 < len(spare) < len(arm.doses):
            chances[:, arm.doses] += chances[:, [number]] / len(arm.doses)
            chances[:, number] = 1e-9
            chosen, taken = linear_sum_assignment(-np.log(chances))
    return [replace(cells[cell], arm=int(arm)) for cell, arm in zip(chosen, taken, strict=True)]
