"""Turn a row of figures into measurements, and say which of them are compared."""

import itertools

from acres_db.trials.arms import Arm, Arms
from acres_db.trials.link_features import Kind
from acres_db.trials.reading import Reading
from acres_db.trials.report import Count, Measurement
from acres_db.trials.table import Cell, Row, size_fits

_CONTROL_OF_TWO = 0.2  # low, since it only decides which is shown first
_CONTROL_OF_SEVERAL = 0.5


def stated_count(reading: Reading, at: int | None) -> Count | None:
    return None if at is None else Count(int(reading.tokens.values[at]), reading.tokens.span(at, at))


def measure(reading: Reading, arms: Arms, row: Row, whole_groups: bool) -> list[Measurement]:
    """`group` is the arm's position. A group's size stands in for a total only where no figure of the row denies it."""
    tokens = reading.tokens
    sizes = [arms.arms[cell.arm].size_at for cell in row.cells]
    fits = [
        None if at is None else size_fits(reading, cell.at, tokens.values[at])
        for cell, at in zip(row.cells, sizes, strict=True)
    ]
    shares = not any(fits) and _are_shares_of_events(reading, row)
    if shares:
        fits = [None] * len(fits)
    measurements = []
    for cell, size_at, fit in zip(row.cells, sizes, fits, strict=True):
        total_at = None if shares else cell.at.get(Kind.TOTAL)
        if total_at is None and (fit or (whole_groups and False not in fits)):
            total_at = size_at
        if total_at is None and not shares:
            total_at = _total_stated_elsewhere(reading, arms, cell)
        near = [at for at in cell.at.values() if tokens.sentence[at] == tokens.sentence[cell.first]]
        last = max(near) + (tokens.words[max(near) + 1 : max(near) + 2] == ["%"])
        last += tokens.words[min(near) : last].count("(") > 0 and tokens.words[last + 1 : last + 2] == [")"]
        events, percent = (
            float(tokens.values[cell.at[k]]) if k in cell.at else None for k in (Kind.EVENTS, Kind.PERCENT)
        )
        span = tokens.span(min(near), last)
        measurements.append(
            Measurement(
                cell.arm,
                span,
                None if events is None else int(events),
                None if shares else percent,
                stated_count(reading, total_at),
            )
        )
    return measurements


def _are_shares_of_events(reading: Reading, row: Row) -> bool:
    """In "of 61 cases, 40 (66%) were in one group and 21 (34%) in the other", the percentages are not risks."""
    if any(Kind.EVENTS not in cell.at or cell.at.keys() == {Kind.EVENTS} for cell in row.cells):
        return False
    events = [reading.tokens.values[cell.at[Kind.EVENTS]] for cell in row.cells]
    return (
        all(events)
        and all(size_fits(reading, cell.at, sum(events)) for cell in row.cells)
        and not any(Kind.TOTAL in cell.at and cell.at[Kind.TOTAL] > cell.first for cell in row.cells)
    )


def _total_stated_elsewhere(reading: Reading, arms: Arms, cell: Cell) -> int | None:
    """Another total of the same arm, such as the number analysed, if the count and its percentage confirm it."""
    if Kind.EVENTS in cell.at and Kind.PERCENT in cell.at:
        for at, kind, chances in zip(reading.figures.at, reading.figures.kinds, arms.chances, strict=True):
            if (
                kind in (Kind.TOTAL, Kind.SIZE)
                and chances[cell.arm] > 0.5
                and size_fits(reading, cell.at, reading.tokens.values[at])
            ):
                return int(at)
    return None


def rough_risk(measurement: Measurement) -> float | None:
    """For checks against the abstract's own statistics. The risk that users see is worked out in SQL."""
    if measurement.percent is not None:
        return measurement.percent / 100
    return (
        measurement.events / measurement.total.value if measurement.events is not None and measurement.total else None
    )


def controls_among(arms: list[Arm]) -> list[bool]:
    """Which arms are controls. They cannot all be."""
    if len(arms) == 2:
        low, high = sorted(arm.control for arm in arms)
        return [arm.control == high > low and high > _CONTROL_OF_TWO for arm in arms]
    least = min(arm.control for arm in arms)
    return [arm.control > max(_CONTROL_OF_SEVERAL, least) for arm in arms]


def compared_cells(row: Row, is_control: dict[int, bool]) -> list[tuple[int, int]]:
    """Each experimental cell with each control cell; with no control, every pair."""
    controls = [is_control[cell.arm] for cell in row.cells]
    pairs = itertools.combinations(range(len(row.cells)), 2)
    if len(set(controls)) == 1:
        return list(pairs)
    return [(b, a) if controls[a] else (a, b) for a, b in pairs if controls[a] != controls[b]]
