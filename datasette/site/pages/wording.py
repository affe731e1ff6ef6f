"""A result in plain words. Every figure comes from the `comparisons` view."""

import re

from .formatting import per_hundred, percent
from .snapshot import Row

_STARTS_WITH_PREPOSITION = re.compile(
    r"(?:at|by|after|within|during|over|through|until|in|on|before|up to|from)\b", re.I
)
_STARTS_WITH_VERB = re.compile(
    r"(?:did|had|was|died|became|quit|met|withdrew|achieved|completed|developed|discontinued|experienced|needed"
    r"|progressed|received|relapsed|remained|required|responded|stopped|vomited)\b"
)
# What does not read well after "had" is put in quotation marks, which suit anything.
_NOT_A_THING = re.compile(
    r"\b(?:was|were|had|led|deaths?|mortality|rates?|responders?|effective)\b|\w\wed (?:a|an|the|to|in|of)\b"
    r"|(?:\w\wed|free|alive)$|^(?:free|lost|withdrawn|gave|(?!bleed|heal|vomit|worsen|smok)\w+ing)\b"
)
_NAMES_A_TIME = re.compile(r"\d[ -](?:hour|day|week|month|year)|(?:day|week|month|year) \d|in.hospital", re.I)
_TIME_AS_ADJECTIVE = re.compile(r"([\w.]+)-(minute|hour|day|week|month|year)")
_EVENTS = {
    "mortality": "died",
    "cardiovascular mortality": "died of a cardiovascular cause",
    "sudden death": "died suddenly",
    "survival": "was alive",
    "overall survival": "was alive",
}
_LARGEST_ONE_IN_TWO = 0.55  # any larger ARR also rounds up to an NNT of 2, but is far more than "one in every 2"


def plain_sentence(result: Row) -> str:
    treatment, comparator = _lower(result["treatment"]), _lower(result["comparator"])
    if result["treatment_risk"] is None or result["comparator_risk"] is None:
        sentence = f"the abstract gives too few figures to compare {treatment} with {comparator} on this outcome"
    elif result["significant"] == 0:
        sentence = f"no clear difference was shown: {_rates(result, treatment, comparator)}"
    elif result["nnt"] or result["nnh"]:
        sentence = _number_needed(result, treatment, comparator)
        if result["significant"] is None:
            sentence += ". No test was found to show whether this is more than chance"
    else:
        sentence = _rates(result, treatment, comparator)
    if result["subgroup"]:
        sentence = f"in a subgroup ({result['subgroup']}), {sentence}"
    return f"{sentence[0].upper()}{sentence[1:]}."


def tone(result: Row) -> str:
    """benefit or harm only where a difference was shown, and can be believed."""
    if not (result["significant"] and result["arr"] and result["trusted"]) or result["retracted"]:
        return "unclear"
    return "benefit" if result["arr"] > 0 else "harm"


def cautions(result: Row) -> list[str]:
    low, high = result["arr_low"], result["arr_high"]
    applying = {
        "A group's total was not found, so its risk is the stated percentage and no interval is calculated.": any(
            result[f"{side}_total"] is None and result[f"{side}_risk"] is not None
            for side in ("treatment", "comparator")
        ),
        "The interval calculated here and the abstract's own test disagree on significance. The abstract's is used.": (
            low is not None and (low > 0 or high < 0) != result["significant"]
        ),
        "It is not known whether this outcome is good or bad, so there is no NNT.": result["polarity"] == "unknown",
        "The percentages come from a survival curve, not from simple counts.": result["basis"] == "survival curve",
        "The percentages are adjusted, not simple counts.": result["basis"] == "adjusted",
        "The counts do not give the stated percentages, which are used instead.": (
            result["interval_approximate"] and result["basis"] == "proportion"
        ),
        "The counts are not of independent people (clusters, cross-over, or eyes or lesions), so no interval is "
        "calculated.": not result["independent"],
        "Only those who kept to the protocol are counted.": result["analysis"] == "per-protocol",
    }
    return [caution for caution, applies in applying.items() if applies]


def _number_needed(result: Row, treatment: str, comparator: str) -> str:
    difference = result["treatment_risk"] - result["comparator_risk"]
    every, affected, event = result["nnt"] or result["nnh"], "one", _event(result)
    if abs(difference) > _LARGEST_ONE_IN_TWO:
        every, affected, event = 100, str(per_hundred(abs(difference))), re.sub(r"^was\b", "were", event)
    people = "people" if result["counts_people"] else "treated (not counted in people)"
    change = f"{affected} {'fewer' if difference < 0 else 'more'}"
    return f"for every {every:,} {people} given {treatment} rather than {comparator}, {change} {event}{_when(result)}"


def _rates(result: Row, treatment: str, comparator: str) -> str:
    first, second = percent(result["treatment_risk"]), percent(result["comparator_risk"])
    event = re.sub(r"^was\b", "were", _event(result))
    return f"{first} of those given {treatment} and {second} of those given {comparator} {event}{_when(result)}"


def _event(result: Row) -> str:
    outcome = _lower(result["outcome"])
    if event := _EVENTS.get(result["outcome_name"]):
        # A name drops a time that only the outcome's own words give, as in "30-day mortality".
        return event if result["timepoint"] or not _NAMES_A_TIME.search(outcome) else f"{event} ({outcome})"
    if _STARTS_WITH_VERB.match(outcome):
        return outcome
    return f"had the outcome “{outcome}”" if _NOT_A_THING.search(outcome) else f"had {outcome}"


def _when(result: Row) -> str:
    time = result["timepoint"]
    if not time:
        return "" if _NAMES_A_TIME.search(result["outcome"]) else " (time not found)"
    if time.lower() in result["outcome"].lower() and result["outcome_name"] not in _EVENTS:
        return ""
    if _STARTS_WITH_PREPOSITION.match(time):
        return f" {_lower(time)}"
    if time.lower().startswith("first "):
        return f" in the {_lower(time)}"
    if adjective := _TIME_AS_ADJECTIVE.fullmatch(time):
        time = f"{adjective[1]} {adjective[2]}{'' if adjective[1].lower() in ('1', 'one') else 's'}"
    if not result["timepoint_days"]:
        return f" ({time})"
    if not time[0].isdigit() and re.search(r"\d$", time):  # "day 28"
        return f" {'by' if result['outcome_name'] == 'mortality' else 'at'} {_lower(time)}"
    cumulative = result["timepoint_source"] == "follow-up" or result["outcome_name"] == "mortality"
    return f" {'over' if cumulative and result['polarity'] != 'good' else 'at'} {_lower(time)}"


def _lower(text: str) -> str:
    """For the middle of a sentence; abbreviations such as HIV keep their capitals."""
    return text[0].lower() + text[1:] if re.match(r"[A-Z][a-z]+(?:[ ,-]|$)", text) else text
