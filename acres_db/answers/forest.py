"""The forest plot of a pooled result: laid out once, then drawn as SVG, as PNG or in characters."""

import io
import math
import unicodedata
from html import escape
from typing import Literal, NamedTuple

from acres_db.answers import formatting
from acres_db.answers.answer import Pooled, Recommendation
from acres_db.answers.meta_analysis import Ratio
from acres_db.answers.pooling import pooled_counts

WIDTH, ROW, FONT = 860, 24, 13
_LEFT, _RIGHT = 375, 645
_INK, _RULE, _MARK = "#1d2b33", "#9aa5a9", "#0b5c74"
_AXES = ((0.5, 0.7, 1, 1.5, 2), (0.2, 0.5, 1, 2, 5), (0.1, 0.3, 1, 3, 10), (0.01, 0.1, 1, 10, 100))
_LONGEST_LABEL = 24

Point = tuple[float, float]


class Line(NamedTuple):
    """A trial, or the pooled result."""

    label: str
    treatment: str
    control: str
    ratio: Ratio
    weight: float


class Text(NamedTuple):
    at: Point
    words: str
    anchor: Literal["start", "middle", "end"] = "start"
    bold: bool = False


class Shape(NamedTuple):
    """A rule if it has two points, else a filled polygon."""

    points: list[Point]
    colour: str = _INK


def forest_svg(recommendation: Recommendation) -> str | None:
    if not (pooled := recommendation.pooled):
        return None
    height, texts, shapes = _lay_out(recommendation, pooled)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}" height="{height}" '
        f'role="img" font-family="Helvetica, Arial, sans-serif" font-size="{FONT}" fill="{_INK}">',
        f"<title>Forest plot. {escape(formatting.pooled_sentence(pooled))}</title>",
    ]
    for shape in shapes:
        points = " ".join(f"{x:.1f},{y:.1f}" for x, y in shape.points)
        parts.append(f'<polygon points="{points}" fill="{shape.colour}" stroke="{shape.colour}"/>')
    for (x, y), words, anchor, bold in texts:
        weight = ' font-weight="bold"' if bold else ""
        parts.append(f'<text x="{x:.1f}" y="{y + 4:.1f}" text-anchor="{anchor}"{weight}>{escape(words)}</text>')
    return "".join([*parts, "</svg>"])


def forest_png(recommendation: Recommendation) -> bytes | None:
    from PIL import Image, ImageDraw, ImageFont

    if not recommendation.pooled:
        return None
    scale = 3
    height, texts, shapes = _lay_out(recommendation, recommendation.pooled)
    image = Image.new("RGB", (WIDTH * scale, height * scale), "white")
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(FONT * scale)
    for shape in shapes:
        points = [(x * scale, y * scale) for x, y in shape.points]
        if len(points) == 2:
            draw.line(points, fill=shape.colour, width=scale)
        else:
            draw.polygon(points, fill=shape.colour)
    for (x, y), words, anchor, bold in texts:
        plain = unicodedata.normalize("NFKD", words).encode("ascii", "ignore").decode()  # all that Pillow's font has
        side = {"start": "l", "middle": "m", "end": "r"}[anchor]
        draw.text((x * scale, y * scale), plain, fill=_INK, font=font, anchor=f"{side}m", stroke_width=0.6 * bold)
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


def forest_text(recommendation: Recommendation, width: int = 33) -> list[str]:
    if not recommendation.pooled:
        return []
    lines = _lines(recommendation, recommendation.pooled)
    ticks = _ticks(lines)
    margin = max(len(line.label) for line in lines)
    rows = []
    for line in lines:
        middle, low, high = (round(_place(value, ticks) * (width - 1)) for value in line.ratio)
        cells = ["─" if low <= at <= high else " " for at in range(width)]
        cells[width // 2] = "┼" if low <= width // 2 <= high else "│"
        cells[middle] = "◆" if line is lines[-1] else "■"
        rows.append(
            f"{line.label:<{margin}}  {''.join(cells)}  {formatting.ratio(*line.ratio)}  {_share(line.weight):>4}"
        )
    half = width // 2
    return [*rows, f"{'Risk ratio':<{margin}}  {ticks[0]:<{half}g}1{ticks[-1]:>{half}g}"]


def _lines(recommendation: Recommendation, pooled: Pooled) -> list[Line]:
    lines, totals = [], [0, 0, 0, 0]
    for finding in recommendation.findings:
        if finding.pooled_weight and finding.risk_ratio and finding.risk_ratio_low and finding.risk_ratio_high:
            a, n1, c, n2 = counts = pooled_counts(finding)
            totals = [total + count for total, count in zip(totals, counts, strict=True)]
            ratio = Ratio(finding.risk_ratio, finding.risk_ratio_low, finding.risk_ratio_high)
            lines.append(Line(finding.label[:_LONGEST_LABEL], f"{a}/{n1}", f"{c}/{n2}", ratio, finding.pooled_weight))
    ratio = Ratio(pooled.risk_ratio, pooled.low, pooled.high)
    return [*lines, Line("Random effects", "{}/{}".format(*totals[:2]), "{}/{}".format(*totals[2:]), ratio, 1.0)]


def _ticks(lines: list[Line]) -> tuple[float, ...]:
    """The narrowest axis that holds every estimate and the pooled interval. Wider intervals end in an arrow."""
    values = [*(line.ratio.value for line in lines), *lines[-1].ratio]
    return next((axis for axis in _AXES if axis[0] < min(values) and max(values) < axis[-1]), _AXES[-1])


def _place(value: float, ticks: tuple[float, ...]) -> float:
    return min(1.0, max(0.0, math.log(value / ticks[0]) / math.log(ticks[-1] / ticks[0])))


def _lay_out(recommendation: Recommendation, pooled: Pooled) -> tuple[int, list[Text], list[Shape]]:
    lines = _lines(recommendation, pooled)
    ticks = _ticks(lines)
    axis = ROW * (len(lines) + 1.4)

    def across(value: float) -> float:
        return _LEFT + _place(value, ticks) * (_RIGHT - _LEFT)

    def columns(y: float, words: tuple[str, ...], bold: bool) -> list[Text]:
        ends = (265, 360, 795, WIDTH - 4)
        return [
            Text((4, y), words[0], bold=bold),
            *(Text((x, y), w, "end", bold) for x, w in zip(ends, words[1:], strict=True)),
        ]

    texts = columns(ROW / 2, ("Trial", "Treatment", "Control", "Risk ratio (95% CI)", "Weight"), bold=True)
    texts.append(Text((across(1), ROW / 2), pooled.outcome[:40].capitalize(), "middle", bold=True))
    shapes = [
        Shape([(0, ROW), (WIDTH, ROW)], _RULE),
        Shape([(across(1), ROW), (across(1), axis)], _RULE),
        Shape([(_LEFT, axis), (_RIGHT, axis)]),
    ]
    for number, line in enumerate(lines):
        y, is_pooled = ROW * (number + 1.7), line is lines[-1]
        words = (line.label, line.treatment, line.control, formatting.ratio(*line.ratio), _share(line.weight))
        texts += columns(y, words, is_pooled)
        x, low, high = map(across, line.ratio)
        if is_pooled:
            shapes.append(Shape([(low, y), (x, y - 7), (high, y), (x, y + 7)]))
            continue
        half = 2 + 7 * math.sqrt(line.weight)
        square = [(x - half, y - half), (x + half, y - half), (x + half, y + half), (x - half, y + half)]
        shapes += [Shape([(low, y), (high, y)]), Shape(square, _MARK)]
        for end, back, is_cut in ((low, 6, line.ratio.low < ticks[0]), (high, -6, line.ratio.high > ticks[-1])):
            shapes += [Shape([(end, y), (end + back, y - 3), (end + back, y + 3)])] * is_cut
    for tick in ticks:
        shapes.append(Shape([(across(tick), axis), (across(tick), axis + 4)]))
        texts.append(Text((across(tick), axis + 14), f"{tick:g}", "middle"))
    left, right = ("treatment", "control") if pooled.polarity == "bad" else ("control", "treatment")
    texts += [
        Text((across(1) - 12, axis + 34), f"Favours {left}", "end"),
        Text((across(1) + 12, axis + 34), f"Favours {right}"),
    ]
    return round(axis + 48), texts, shapes


def _share(weight: float) -> str:
    return "<1%" if weight < 0.005 else f"{weight:.0%}"
