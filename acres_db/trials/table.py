"""Rebuild the table behind the prose: figures into cells, cells into rows, and each cell under its arm."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import linear_sum_assignment

from acres_db.trials.arithmetic import agree
from acres_db.trials.arms import Arms
from acres_db.trials.clustering import cluster
from acres_db.trials.link_features import Kind
from acres_db.trials.outputs import Bond, Trait
from acres_db.trials.reading import Reading, sigmoid

SAME_ARM, ROW, LONE = 0.8, 0.4, 0.08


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


def find_rows(reading: Reading, arms: Arms) -> list[Row]:
    cells = _find_cells(reading, arms)
    if not cells or len(arms.arms) < 2:
        return []
    members = np.zeros((len(cells), len(reading.figures.at)))
    for row, cell in zip(members, cells, strict=True):
        row[cell.figures] = 1 / len(cell.figures)
    together = sigmoid(members @ reading.links["bonds"][..., Bond.RESULT] @ members.T)
    # Two cells of one arm are not in one row.
    chances = np.array([cell.chances for cell in cells])
    same_arm = (chances @ chances.T + sigmoid(members @ reading.links["bonds"][..., Bond.GROUP] @ members.T)) / 2
    together *= 1 - SAME_ARM * same_arm
    shared = members @ sigmoid(reading.links["traits"][:, Trait.SHARED])
    clusters = cluster(together, ROW, np.array([cell.certainty for cell in cells]))
    lone = [items[0] for items in clusters if len(items) == 1 and shared[items[0]] < 0.5]
    second_chance = [[lone[item] for item in items] for items in cluster(together[np.ix_(lone, lone)], LONE)]
    rows = []
    for items in clusters + second_chance:
        if len(items) > 1:
            rows.append(Row(_assign([cells[item] for item in items])))
        elif shared[items[0]] >= 0.5:
            likely = [number for number, arm in enumerate(arms.arms) if arm.certainty > 0.8]
            rows.append(Row([replace(cells[items[0]], arm=arm) for arm in likely], float(shared[items[0]])))
    return sorted((row for row in rows if len(row.cells) > 1), key=lambda row: row.cells[0].first)


def _find_cells(reading: Reading, arms: Arms) -> list[Cell]:
    at, kinds = reading.figures.at, reading.figures.kinds
    values = reading.tokens.values[at]
    whole = values == np.round(values)
    leads = np.flatnonzero(((kinds == Kind.EVENTS) & whole) | ((kinds == Kind.PERCENT) & (values <= 100)))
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


def size_fits(reading: Reading, places: dict[Kind, int], size: float) -> bool | None:
    """Whether a cell's own numbers confirm a size, or contradict it. None where they cannot tell."""
    value = {kind: reading.tokens.values[at] for kind, at in places.items()}
    if Kind.TOTAL in value:
        return bool(value[Kind.TOTAL] == size)
    if value.get(Kind.EVENTS, 0) > size:
        return False
    if value.get(Kind.EVENTS) and Kind.PERCENT in value:
        return bool(agree(value[Kind.EVENTS], np.array(size), value[Kind.PERCENT]))
    return None


def _with_sizes(reading: Reading, arms: Arms, places: dict[Kind, int], chances: np.ndarray) -> np.ndarray:
    """Favour the arms whose size the cell's numbers confirm."""
    fits = [
        arm.size_at is not None and size_fits(reading, places, reading.tokens.values[arm.size_at]) for arm in arms.arms
    ]
    weighted = (chances + 1e-4) * np.where([bool(fit) for fit in fits], 3.0, 1.0)
    return weighted / weighted.sum()


def _assign(cells: list[Cell]) -> list[Cell]:
    """Give each cell a different arm, by the Hungarian method. Cells beyond the number of arms are dropped."""
    chosen, arms = linear_sum_assignment(-np.log([cell.chances * cell.certainty for cell in cells]))
    return [replace(cells[cell], arm=int(arm)) for cell, arm in zip(chosen, arms, strict=True)]
