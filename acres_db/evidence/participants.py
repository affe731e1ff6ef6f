"""How many people a study had."""

import re

from acres_db.text.document import Document
from acres_db.text.numbers import DIGITS, SPELLED, parse_number, plain_signs
from acres_db.trials.report import TrialReport
from acres_db.vocabulary import section_category

_PEOPLE = re.compile(
    r" (?:(?:in|out)?patients|participants|subjects|women|men|children|adults|infants|neonates|adolescents|people"
    r"|persons|individuals|volunteers|smokers|students|mothers|residents)\b"
)
_NOT_PEOPLE = (
    r"(?:million|billion|years?|months?|weeks?|days?|mg|centers|centres|sites|hospitals|studies|trials|in|of|for|and"
    r"|to|or)"
)
_COUNT_BEFORE = re.compile(
    rf"(?<![\w.,/-])(?<!per )(?<!type )(?<!in )(?<!since )({DIGITS}|{SPELLED})(?:"
    rf" (?!{_NOT_PEOPLE}\b)[A-Za-z][\w-]*,?){{0,4}}$"
)
_COUNT_AFTER = re.compile(rf" \([Nn] ?= ?({DIGITS})[),;]")
_ENTERED = re.compile(r"random|enrol|includ|recruit|assigned|total of|involving")


def count_participants(document: Document, report: TrialReport) -> int | None:
    """The number randomized, or the sum of the groups, or else the largest count of people who entered the study."""
    sizes = [group.size.value for group in report.groups if group.size]
    if report.randomized and not (len(sizes) > 1 and report.randomized.value <= max(sizes)):  # else it is one group's
        return report.randomized.value
    if len(sizes) == len(report.groups) == 2:  # with more groups, some may be pooled from the others
        return sum(sizes)
    entered: list[int] = []
    others: list[int] = []
    for sentence in document.sentences:
        if section_category(sentence.heading) in ("BACKGROUND", "CONCLUSIONS") or "screened" in sentence.text:
            continue
        text = plain_signs(sentence.text)
        for people in _PEOPLE.finditer(text):
            count = _COUNT_AFTER.match(text, people.end()) or _COUNT_BEFORE.search(
                text, max(0, people.start() - 50), people.start()
            )
            if count and (value := parse_number(count[1])).is_integer():
                (entered if _ENTERED.search(text) else others).append(int(value))
    return max(entered or others, default=None)
