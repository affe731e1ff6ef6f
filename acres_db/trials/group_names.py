"""The name that a group is shown under. "40 mg" tells a reader nothing, so a bare dose is given its drug."""

from collections import Counter

from acres_db.text.tokens import Tokens
from acres_db.trials.arms import Arm
from acres_db.trials.reading import Reading
from acres_db.trials.wording import spell_out
from acres_db.vocabulary import word_class

_UNITS = frozenset("mg g mcg μg µg microg micrograms iu u units ml gy".split())
_DOSING = _UNITS | frozenset(
    "kg m2 dose doses dosage high higher low lower medium standard once twice daily weekly monthly day days "
    "week weeks every per b i d bid qd od tid q2w q4w q8w q12w h x - / . %".split()
)
_LINKS = frozenset(", ( ) : ; = n and or vs at of a either in group groups the with oral orally".split())


def group_name(reading: Reading, arm: Arm) -> str:
    tokens, extents = reading.tokens, reading.mentions.extents
    first, last = extents[arm.shown]
    name = spell_out(tokens.span(first, last).text, tokens.document)
    if not all(map(_is_dosing, tokens.words[first : last + 1])) or tokens.words[first - 1] in (
        "group",
        "groups",
        "arm",
    ):
        return name
    if tokens.words[last][0].isdigit():
        unit = _past(tokens, last, 1, frozenset((",", "-", "and", "or")))
        name += f" {tokens.raw[unit]}" if unit is not None and tokens.words[unit] in _UNITS else ""
    drugs = Counter(
        tokens.raw[at]
        for mention in arm.mentions
        for at in (
            _past(tokens, extents[mention][0], -1, _DOSING | _LINKS),
            _past(tokens, extents[mention][1], 1, _DOSING | {"of", "or", "and", ","}),
        )
        if at is not None and word_class(tokens.words[at]) == "drug" and tokens.words[at] != "placebo"
    )
    return f"{next(iter(drugs))} {name}" if len({drug.lower() for drug in drugs}) == 1 else name


def _is_dosing(word: str) -> bool:
    return word in _DOSING or word[0].isdigit()


def _past(tokens: Tokens, at: int, step: int, skipped: frozenset[str]) -> int | None:
    """The next token of the sentence, in the direction of `step`, that is neither a number nor `skipped`."""
    sentence = tokens.sentence_range(at)
    at += step
    while at in sentence and (tokens.words[at] in skipped or tokens.words[at][0].isdigit()):
        at += step
    return at if at in sentence else None
