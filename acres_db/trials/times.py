"""Time points and the length of follow-up, as words and in days."""

import re

import numpy as np

from acres_db.text.numbers import DIGITS, SPELLED, parse_number
from acres_db.text.tokens import Tokens
from acres_db.trials.mentions import Extent
from acres_db.trials.report import Time

_DAYS = {"min": 1 / 1440, "h": 1 / 24, "d": 1, "w": 7, "mo": 30.4375, "y": 365.25}
_UNIT = r"(?i:min(?:ute)?s?|h(?:ou)?rs?|h|days?|d|w(?:ee)?ks?|mo(?:nth)?s?|y(?:ea)?rs?|y)\b"
_ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh"]
_NUMBER = rf"(?:{DIGITS}|{SPELLED})"
_AMOUNT = re.compile(
    rf"(?P<number>{_NUMBER}|{'|'.join(_ORDINALS)}|\ban?\b)(?:st|nd|rd|th)?(?: ?(?:±|\+/-) ?[\d.]+)?"
    rf"[ -]?(?:(?:post-?\w+|total|consecutive) )?(?P<unit>{_UNIT})"
    rf"|\b(?P<leading>(?i:day|week|month|year|hour|wk|d|w))s? ?"
    rf"(?:{_NUMBER} ?(?:-|to|through|and) ?)?(?P<count>{_NUMBER})"
)
_DURATION = rf"(?P<time>\b{_NUMBER}(?: ?(?:±|\+/-) ?[\d.]+)?(?: [(\[][^()\[\]]{{1,30}}[)\]])?[ -]{_UNIT})"
_AVERAGE = r"(?:median|mean|average)"
_FOLLOW = r"follow(?:ed|ed[ -]up|[ -]?up)"
_FOLLOW_UP_CUES = "follow followed followup median mean average trial study".split()
_PART_OF_TRIAL = "run|wash|base|lead|open|exten|period|cross"
# The most specific wording first.
_FOLLOW_UP = [
    re.compile(pattern, re.I)
    for pattern in (
        rf"{_AVERAGE}(?: \([^()]{{1,12}}\))? (?:\w+ of )?(?:{_FOLLOW}|observation)"
        rf"(?: (?:period|time|duration))?(?: of| was|,|:)? \(?{_DURATION}",
        rf"(?:{_FOLLOW}(?: \w+){{0,2}} for|over|during|after|(?:assigned|randomi[sz]ed|treated)\b[^;]{{0,200}} for) "
        rf"an? {_AVERAGE}(?: \w+)? of {_DURATION}",
        rf"{_FOLLOW}(?: (?:period|time|duration))? (?:for|of|was|lasted)(?: up to| at least| a total of)? {_DURATION}",
        rf"{_DURATION}'?(?: of)? {_FOLLOW}",
        rf"\b(?:a|an|this) {_DURATION},? (?:(?!{_PART_OF_TRIAL})[a-z/-]+,? ){{0,8}}(?:trial|study)\b",
    )
]
_ASSESSED_AT = re.compile(
    rf"\b(?:at|within|by|through|after|over|during(?: the)?) (?:{_DURATION}|(?P<late>(?:day|week|month) \d+))"
)


def days_in(text: str) -> float | None:
    """The length of a time such as "12 weeks" or "day 28"; of a range, its end."""
    amounts = list(_AMOUNT.finditer(re.sub(r" [(\[][^()\[\]]*[)\]]", "", text)))
    if not amounts:
        return None
    number, unit = (
        amounts[-1]["number"] or amounts[-1]["count"],
        (amounts[-1]["unit"] or amounts[-1]["leading"]).lower(),
    )
    count = _ORDINALS.index(number) + 1 if number in _ORDINALS else 1 if number in ("a", "an") else parse_number(number)
    return round(count * next(days for prefix, days in _DAYS.items() if unit.startswith(prefix)), 3)


def time_point(tokens: Tokens, extent: Extent) -> Time:
    """In a list such as "3, 6 and 12 months", an item takes the unit that the list gives."""
    first, last = extent
    text = tokens.text[tokens.starts[first] : tokens.ends[last]]
    if tokens.words[first][0].isdigit() and tokens.words[last][0].isdigit() and days_in(text) is None:
        sentence = tokens.sentence_range(first)
        for step in (-1, 1):
            at = first
            while at in sentence and (
                tokens.words[at][0].isdigit() or tokens.words[at] in (",", "and", "or", "-", "to", "/")
            ):
                at += step
            if at in sentence and re.fullmatch(_UNIT, tokens.words[at]):
                spelled = f"{tokens.raw[at]} {text}" if step < 0 else f"{text} {tokens.raw[at]}"
                return Time(tokens.span(first, last), days_in(spelled), spelled)
    return Time(tokens.span(first, last), days_in(text))


def _time(tokens: Tokens, match: re.Match[str]) -> Time:
    group = "time" if match["time"] else "late"
    return Time(tokens.span_of_characters(*match.span(group)), days_in(match[group]))


def follow_up(tokens: Tokens) -> Time | None:
    cues = np.unique(tokens.sentence[tokens.marks(*_FOLLOW_UP_CUES)])
    extents = [(tokens.starts[tokens.bounds[s]], tokens.ends[tokens.bounds[s + 1] - 1]) for s in cues if s]
    for number, pattern in enumerate(_FOLLOW_UP):
        times = [_time(tokens, match) for start, end in extents for match in pattern.finditer(tokens.text, start, end)]
        # Several different lengths are visits, not the length of the trial.
        if times and (number < 2 or len({time.days for time in times}) == 1):
            return times[0]
    return None


def time_of_definition(tokens: Tokens, extent: Extent) -> Time | None:
    """The time in "the primary outcome was death within 30 days", where the definition gives only one."""
    end = tokens.ends[min(extent[1] + 6, tokens.sentence_range(extent[0])[-1])]
    times = [_time(tokens, match) for match in _ASSESSED_AT.finditer(tokens.text, tokens.starts[extent[0]], end)]
    return times[0] if len(times) == 1 else None
