"""The icon array and the interval plot, as inline SVG that the style sheet colours."""

from collections.abc import Sequence
from dataclasses import dataclass

from markupsafe import Markup

from .formatting import per_hundred, percent
from .snapshot import Row

_ICON_WIDTH, _ICON_HEIGHT = 12, 17
_PLOT_WIDTH, _PLOT_MARGIN = 200, 16
_AXIS_ENDS = (0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.75, 1.0)


@dataclass(frozen=True)
class Hundred:
    """What happens to 100 people who get the treatment."""

    either_way: int
    changed: int
    fewer: bool

    @classmethod
    def of(cls, result: Row) -> "Hundred | None":
        risks = result["treatment_risk"], result["comparator_risk"]
        if None in risks:
            return None
        changed = per_hundred(abs(risks[0] - risks[1]))
        return cls(min(per_hundred(min(risks)), 100 - changed), changed, risks[0] < risks[1])

    @property
    def neither(self) -> int:
        return 100 - self.either_way - self.changed

    def svg(self) -> Markup:
        kinds = ["either-way"] * self.either_way + ["changed"] * self.changed + ["neither"] * self.neither
        icons = "".join(
            f'<use href="#person" class="{kind}" x="{at % 10 * _ICON_WIDTH}" y="{at // 10 * _ICON_HEIGHT}"/>'
            for at, kind in enumerate(kinds)
        )
        return Markup(
            f'<svg class="icons" viewBox="0 0 {10 * _ICON_WIDTH} {10 * _ICON_HEIGHT}" aria-hidden="true">{icons}</svg>'
        )


@dataclass(frozen=True)
class Axis:
    """One scale of ARR for all the rows of a page."""

    low: float
    high: float

    @classmethod
    def of(cls, results: Sequence[Row]) -> "Axis":
        values = [row[part] for row in results for part in ("arr", "arr_low", "arr_high") if row[part] is not None]
        low, high = (
            next((end for end in _AXIS_ENDS if end >= reach), 1.0) if reach > 0 else 0
            for reach in (-min(values, default=0), max(values, default=0))
        )
        return cls(-low, high if low or high else 1.0)

    def plot(self, result: Row) -> Markup:
        arr, low, high = result["arr"], result["arr_low"], result["arr_high"]
        shapes = [self._line("scale", self.low, self.high), f'<path class="zero" d="M{self._x(0)} 1v16"/>']
        if low is not None:
            shapes.append(self._line("interval", low, high))
        shapes.append(f'<circle cx="{self._x(arr)}" cy="9" r="4"/>')
        for end in dict.fromkeys((0, self.low, self.high)):
            if not end or abs(self._x(end) - self._x(0)) > 24:
                text = f"{end:.0%}".replace("-", "−") if end else "0"
                shapes.append(f'<text x="{self._x(end)}" y="28">{text}</text>')
        interval = "no interval" if low is None else f"95% interval {percent(low)} to {percent(high)}"
        return Markup(
            f'<svg class="plot" viewBox="0 0 {_PLOT_WIDTH} 30" role="img" '
            f'aria-label="ARR {percent(arr)}, {interval}">{"".join(shapes)}</svg>'
        )

    def _x(self, value: float) -> float:
        share = (value - self.low) / (self.high - self.low)
        return round(_PLOT_MARGIN + share * (_PLOT_WIDTH - 2 * _PLOT_MARGIN), 1)

    def _line(self, kind: str, start: float, end: float) -> str:
        return f'<path class="{kind}" d="M{self._x(start)} 9H{self._x(end)}"/>'
