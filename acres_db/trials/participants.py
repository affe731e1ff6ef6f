"""Who took part: their conditions, their ages and their number."""

import numpy as np

from acres_db.probabilities import sigmoid, softmax
from acres_db.text.span import Span
from acres_db.text.tokens import Tokens
from acres_db.trials.outputs import AGE_KINDS, Tag
from acres_db.trials.reading import Reading, tagged_spans
from acres_db.trials.report import Age
from acres_db.trials.wording import spell_out

_UNITS = {"y": "years", "yr": "years", "year": "years", "mo": "months", "month": "months", "wk": "weeks"}
_UNITS |= {"week": "weeks", "day": "days", "d": "days", "hour": "hours", "h": "hours"}
_IN_YEARS = {"years": 1, "months": 1 / 12, "weeks": 1 / 52, "days": 1 / 365, "hours": 1 / 8766}


def find_conditions(reading: Reading) -> tuple[Span, ...]:
    """The likeliest condition, and others that are nearly sure and say something else."""
    tokens = reading.tokens
    spans: dict[frozenset[str], list[tuple[float, Span]]] = {}
    for extent, score in tagged_spans(tokens, reading.tags[:, Tag.CONDITION], 0.25):
        span = tokens.span(*extent)
        spans.setdefault(frozenset(tokens.words[extent[0] : extent[1] + 1]), []).append((score, span))
    ranked = sorted(spans.values(), key=lambda found: -max(s for s, _ in found) - 0.05 * len(found))
    kept: list[Span] = []
    said: set[str] = set()
    for found in ranked:
        span = max(found, key=lambda item: item[0] - item[1].in_title)[1]
        words = {
            word[:5]
            for word in spell_out(span.text, tokens.document).lower().replace("-", " ").split()
            if len(word) > 3
        }
        if max(score for score, _ in found) > (0.62 if kept else 0.33) and said.isdisjoint(words):
            kept.append(span)
            said |= words
    return tuple(kept)


def find_ages(reading: Reading) -> tuple[Age, ...]:
    tokens = reading.tokens
    chances = softmax(reading.tags[:, Tag.AGE])[:, 1:] * (tokens.values <= 365)[:, None]
    ages = {}
    for kind, column in zip(AGE_KINDS, chances.T, strict=True):
        at = int(column.argmax())
        if column[at] > 0.4 and tokens.words[at][0].isdigit():
            ages[kind] = Age(kind, float(tokens.values[at]), _unit(tokens, at), tokens.span(at, at))
    years = {kind: age.value * _IN_YEARS[age.unit] for kind, age in ages.items()}
    lowest, highest = years.get("min", 0), years.get("max", 125)
    # As in ACRES, values that contradict each other are dropped.
    return tuple(age for kind, age in ages.items() if lowest <= years[kind] <= highest)


def _unit(tokens: Tokens, at: int) -> str:
    following = tokens.words[at + 1 : min(at + 10, tokens.sentence_range(at).stop)]
    for word in following:
        if unit := _UNITS.get(word.removesuffix("s")):
            return unit
        if word in ("were", "with", "who", "received", "for", "had"):
            break
    return "years"


def randomized_token(reading: Reading) -> int | None:
    tokens = reading.tokens
    whole = (tokens.values >= 4) & (tokens.values == np.round(tokens.values)) & ~tokens.marks("all")
    chances = sigmoid(reading.tags[:, Tag.RANDOMIZED]) * whole
    at = int(chances.argmax())
    return at if chances[at] > 0.5 else None
