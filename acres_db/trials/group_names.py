"""The name that a group is shown under. "40 mg" tells a reader nothing, so a bare dose is given its drug."""

from collections import Counter

import numpy as np

from acres_db.text.tokens import Tokens, words_of
from acres_db.trials.arms import Arm
from acres_db.trials.mentions import DOSE_UNITS, DOSING_WORDS, is_label
from acres_db.trials.reading import Reading
from acres_db.trials.wording import long_form
from acres_db.vocabulary import word_class

_LINKS = frozenset(", ( ) : ; = n and or vs at of a either in group groups the with oral orally".split())


def group_name(reading: Reading, arm: Arm) -> str:
    tokens, extents = reading.tokens, reading.mentions.extents
    first, last = extents[arm.shown]
    name = " ".join(tokens.span(first, last).text.split())
    if long := long_form(name, tokens.document):
        return f"{long} ({name})"
    if tokens.words[first - 1] in ("group", "groups", "arm"):
        return name
    if tokens.words[last][0].isdigit():
        unit = _past(tokens, last, 1, frozenset((",", "-", "and", "or")))
        name += f" {tokens.raw[unit]}" if unit is not None and tokens.words[unit] in DOSE_UNITS else ""
    if not all(map(_is_dosing, tokens.words[first : last + 1])):
        return name
    drugs = Counter(
        tokens.raw[at]
        for mention in arm.mentions
        for at in (
            _past(tokens, extents[mention][0], -1, DOSING_WORDS | _LINKS),
            _past(tokens, extents[mention][1], 1, DOSING_WORDS | {"of", "or", "and", ","}),
        )
        if at is not None and _is_drug(tokens.words[at])
    )
    if not drugs and not DOSE_UNITS.isdisjoint(words_of(name)):
        drugs = Counter(tokens.raw[at] for at in tokens.sentence_range(0) if _is_drug(tokens.words[at]))
    return f"{next(iter(drugs))} {name}" if len({drug.lower() for drug in drugs}) == 1 else name


def group_label(reading: Reading, arm: Arm, name: str) -> str | None:
    """The letter, number or initials by which the abstract keeps referring to the group, so that a reader can check."""
    mentions, said = reading.mentions, set(words_of(name))
    for number, uses in Counter(mentions.name_of[arm.mentions].tolist()).most_common():
        first, last = mentions.extents[int(np.argmax(mentions.name_of == number))]
        text = reading.tokens.span(first, last).text
        initials = len(text) < 12 and sum(map(str.isupper, text)) > 1
        if uses > 1 and not said.issuperset(mentions.names[number]) and (initials or is_label(mentions.names[number])):
            return f"group {text}" if first == last and not initials else text
    return None


def _is_drug(word: str) -> bool:
    return word != "placebo" and word_class(word) == "drug"


def _is_dosing(word: str) -> bool:
    return word in DOSING_WORDS or word[0].isdigit()


def _past(tokens: Tokens, at: int, step: int, skipped: frozenset[str]) -> int | None:
    """The next token of the sentence, in the direction of `step`, that is neither a number nor `skipped`."""
    sentence = tokens.sentence_range(at)
    at += step
    while at in sentence and (tokens.words[at] in skipped or tokens.words[at][0].isdigit()):
        at += step
    return at if at in sentence else None
