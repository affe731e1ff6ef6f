"""Read the statistics that an abstract reports itself: ratios, differences, NNTs, their intervals and P values."""

import re
from bisect import bisect_left
from dataclasses import dataclass, replace

from acres_db.text.statistics import INTERVAL_NAME, P_VALUE, RANGE, SIGNED, UNIT, parse_p_value
from acres_db.text.tokens import Tokens
from acres_db.trials.report import Effect, EffectKind

RATIOS = ("hazard ratio", "risk ratio", "odds ratio", "rate ratio")
_NAMES: dict[EffectKind, str] = {
    "risk difference": r"(?i:absolute (?:risk )?(?:reduction|increase)|differences?)|a?RD|ARR|ARD",
    "relative risk reduction": r"(?i:(?:relative[ -])?risk reduction|relative reduction|reduction in risk)|RRR",
    "hazard ratio": r"(?i:hazards? ratios?|relative hazard)|[aAs]?HR",
    "odds ratio": r"(?i:odds[ -]ratios?|relative odds)|[aA]?OR",
    "risk ratio": r"(?i:relative[ -]risks?(?: ratio)?|risk ratios?|prevalence ratio)|a?RR",
    "rate ratio": r"(?i:rate ratios?)|a?IRR",
    "NNT": r"(?i:numbers?[ -]needed[ -]to[ -]treat(?! to harm))|NNTB?",
    "NNH": r"(?i:numbers?[ -]needed[ -]to[ -](?:treat to )?harm)|NNT?H",
}
_KIND = re.compile(
    rf"\b(?=[aAdDhHIoOnNpPrRs])(?:{'|'.join(f'({pattern})' for pattern in _NAMES.values())})(?![A-Za-z])"
)
_KIND_CUES = frozenset("ratio ratios relative reduction absolute difference differences needed".split())
_KIND_CUES |= frozenset("hr ahr shr or aor rr arr rrr rd ard irr airr nnt nntb nnh nnth".split())
_VALUE = rf"(?P<value>{SIGNED})(?!\d|\.\d)(?P<unit>{UNIT})"
_AFTER_NAME = re.compile(
    rf"(?: ?[\[(][A-Za-z]{{2,4}}[\])])?(?: ?[\[(]{INTERVAL_NAME}[\])])?"
    r"(?:(?P<qualifier>,? (?:for|of|in|with|vs\.?|versus|between|at|compared) "
    r"[^;:=()\[\]]{1,110}?)(?:,|:| ?=| was| of)"
    rf"|(?: ?[,:=]| of| was| is)?) {{0,2}}[\[(]?{_VALUE}".replace("(?P<level>", "(?P<stated>")
)
_INTERVAL_AFTER = re.compile(
    rf"[\])]?[ ,;]{{0,2}}(?:with )?(?:an? )?(?P<bracket>[\[(])?(?P<sided>(?:one|two|1|2)-sided )?"
    rf"(?:(?P<name>{INTERVAL_NAME})(?: ?[,:;=]| of| from)? {{0,2}}[\[(]?)?{RANGE}"
)
_UNNAMED = re.compile(
    r"(?<=[(\[;,] )(?P<value>\d{1,2}\.\d+)(?=[,;] | ?[\[(])|(?<=[(\[])(?P<opening>\d{1,2}\.\d+)(?=[,;] | ?[\[(])"
)
_P_VALUE = re.compile(
    rf"(?<![A-Za-z]){P_VALUE}|(?<=[(\[,;] )N\.?S\b|(?<=[(\[])N\.?S\b|(?<=[(,;] )not significant(?=[);])"
)
_TESTED_AFTER = re.compile(
    r",? (?:\()?for (?:the )?(?:test (?:of|for) )?"
    r"(non-? ?inferiority|superiority|equivalence|trend|interaction|heterogeneity)"
)
_MARGIN = re.compile(r"non-? ?inferior|equivalen", re.I)
_NOT_A_RISK = re.compile(r"(?:mean|median|squares?|LSM?)\W+(?:[\w-]+ )?$", re.I)


@dataclass(frozen=True)
class Found:
    effect: Effect
    first: int  # tokens
    last: int
    in_percent: bool = False


def find_effects(tokens: Tokens) -> list[Found]:
    found: list[Found] = []
    for first, stop in zip(tokens.bounds[1:], tokens.bounds[2:], strict=False):
        words = tokens.words[first:stop]
        if words and any(word[0].isdigit() or word[0] == "<" for word in words):
            start, end = tokens.starts[first], tokens.ends[stop - 1]
            estimates = [] if _KIND_CUES.isdisjoint(words) else _named(tokens, start, end)
            ratios = [e.effect.kind for e in found + [e for e in estimates if e.effect.low] if e.effect.kind in RATIOS]
            if len(set(ratios)) == 1:
                estimates += _unnamed(tokens, start, end, ratios[0], estimates)
            found += _with_p_values(tokens, start, end, sorted(estimates, key=lambda e: e.first))
    return found


def _found(tokens: Tokens, start: int, end: int, in_percent: bool = False, **fields: object) -> Found:
    effect = Effect(tokens.span_of_characters(start, end), **fields)  # type: ignore[arg-type]
    return Found(effect, bisect_left(tokens.ends, start + 1), bisect_left(tokens.ends, end), in_percent)


def _number(text: str) -> float:
    return float(text.replace(" ", "").replace("∞", "inf"))


def _named(tokens: Tokens, start: int, end: int) -> list[Found]:
    text, found, reached = tokens.text, [], start
    for name in _KIND.finditer(text, start, end):
        stated = _AFTER_NAME.match(text, name.end(), end)
        if (
            name.start() < reached
            or not stated
            or re.match(r" ?(?:CI|conf)|-[a-z]|/", text[stated.end() : stated.end() + 6])
        ):
            continue
        kind, value = list(_NAMES)[(name.lastindex or 1) - 1], _number(stated["value"])
        low, high, level, reached = _interval(text, stated.end(), end, value)
        in_percent = bool(stated["unit"])
        if kind in RATIOS and (in_percent or value < 0 or ("." not in stated["value"] and low is None)):
            continue
        if kind == "risk difference" and _NOT_A_RISK.search(text, max(start, name.start() - 30), name.start()):
            continue
        scale = 100 if kind in ("risk difference", "relative risk reduction") and (in_percent or abs(value) > 1) else 1
        value, low, high = (n and round(n / scale, 8) for n in (value, low, high))  # type: ignore[assignment]
        found.append(
            _found(tokens, name.start(), reached, in_percent, kind=kind, value=value, low=low, high=high, level=level)
        )
    return found


def _unnamed(tokens: Tokens, start: int, end: int, kind: EffectKind | None, named: list[Found]) -> list[Found]:
    """Some journals name the ratio once, and from then on write only "(0·84, 0·72-0·98)"."""
    found = []
    for match in _UNNAMED.finditer(tokens.text, start, end):
        value = float(match[0])
        low, high, level, reached = _interval(tokens.text, match.end(), end, value)
        # A ratio's interval is symmetric on the log scale.
        if low and high and low > 0 and abs((low * high) ** 0.5 / max(value, 0.01) - 1) < 0.06:
            estimate = _found(tokens, match.start(), reached, kind=kind, value=value, low=low, high=high, level=level)
            if all(estimate.last < other.first or other.last < estimate.first for other in named):
                found.append(estimate)
    return found


def _interval(text: str, at: int, end: int, value: float) -> tuple[float | None, float | None, float | None, int]:
    """The limits that follow an estimate, their level, and where they end. Limits that do not hold it are not its."""
    match = _INTERVAL_AFTER.match(text, at, end)
    if match and (match["name"] or match["bracket"] or text[at] in ",;"):
        low, high = sorted((_number(match["low"]), _number(match["high"])))
        if low <= value <= high and high - low < float("inf"):
            level = float(match["level"] or 95) / 100
            if (match["sided"] or "").startswith(("one", "1")):
                level = 2 * level - 1
            return low, high, round(level, 4), match.end()
    return None, None, None, at


def _with_p_values(tokens: Tokens, start: int, end: int, estimates: list[Found]) -> list[Found]:
    text = tokens.text
    for match in _P_VALUE.finditer(text, start, end):
        relation, p_value = parse_p_value(match) if match["p"] else (">", 0.05)
        after = _TESTED_AFTER.match(text, match.end(), end)
        test = match["test"] or (
            after[1] if after else text[max(start, match.start() - 22) : match.start()].rpartition(";")[2]
        )
        if p_value > 1 or re.search("trend|interaction|heterogeneity", test):
            continue
        # In a sentence about non-inferiority, a P value is taken to test the margin unless it says otherwise.
        margin = "superiority" not in test and bool(_MARGIN.search(text, start, end))
        p = _found(tokens, match.start(), match.end(), p_value=p_value, p_relation=relation, for_noninferiority=margin)
        owners = [i for i, e in enumerate(estimates) if e.effect.p_value is None and 0 < p.first - e.last <= 4]
        if owners:
            owner = estimates[owners[-1]]
            span = tokens.span_of_characters(owner.effect.span.start + tokens.offset, match.end())
            effect = replace(
                owner.effect, span=span, p_value=p_value, p_relation=p.effect.p_relation, for_noninferiority=margin
            )
            estimates[owners[-1]] = replace(owner, effect=effect, last=p.last)
        else:
            estimates.append(p)
    return sorted(estimates, key=lambda estimate: estimate.first)
