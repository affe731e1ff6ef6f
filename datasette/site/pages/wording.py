"""A result in plain words. Every figure comes from the `comparisons` view."""

import re

from .formatting import percent
from .snapshot import Row

_STARTS_WITH_PREPOSITION = re.compile(
    r"(?:at|by|after|within|during|over|through|until|in|on|before|up to|from)\b", re.I
)
_STARTS_WITH_VERB = re.compile(
    r"(?:did|had|was|were|died|became|gave|quit|met|\w{3,}ed (?:a|an|the|to|in|from)|\w+ed$)\b"
)
_NAMES_A_TIME = re.compile(r"\d[ -](?:hour|day|week|month|year)|(?:day|week|month|year) \d|in.hospital", re.I)
_EVENTS = {"mortality": "died", "survival": "was alive", "overall survival": "was alive"}


def plain_sentence(result: Row) -> str:
    treatment, comparator, when = _lower(result["treatment"]), _lower(result["comparator"]), _when(result)
    among = f"In a subgroup ({result['subgroup']}), " if result["subgroup"] else ""
    if needed := result["nnt"] or result["nnh"]:
        people = (
            ("person" if needed == 1 else "people") if result["counts_people"] else "treated (not counted in people)"
        )
        change = "fewer" if result["treatment_risk"] < result["comparator_risk"] else "more"
        every = people if needed == 1 and result["counts_people"] else f"{needed:,} {people}"
        sentence = f"for every {every} given {treatment} rather than {comparator}, one {change} {_event(result)}{when}"
        if result["significant"] == 0:
            sentence = f"no clear difference was shown, so this may be chance: {sentence}"
        elif result["significant"] is None:
            sentence += ". No test was found to show whether this is more than chance"
    elif result["treatment_risk"] is not None and result["comparator_risk"] is not None:
        risks = f"{percent(result['treatment_risk'])} with {treatment} and {percent(result['comparator_risk'])}"
        sentence = f"the rate of {_lower(result['outcome'])}{when} was {risks} with {comparator}"
    else:
        sentence = f"the abstract gives too few figures to compare {treatment} with {comparator} on this outcome"
    sentence = among + sentence
    return f"{sentence[0].upper()}{sentence[1:]}."


def tone(result: Row) -> str:
    """benefit or harm only where a difference was shown."""
    if not result["significant"] or not result["arr"]:
        return "unclear"
    return "benefit" if result["arr"] > 0 else "harm"


def cautions(result: Row) -> list[str]:
    applying = {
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


def _event(result: Row) -> str:
    outcome = _lower(result["outcome"])
    if event := _EVENTS.get(result["outcome_name"]):
        # A name drops a time that only the outcome's own words give, as in "30-day mortality".
        return event if result["timepoint"] or not _NAMES_A_TIME.search(outcome) else f"{event} ({outcome})"
    return f"had the outcome “{outcome}”" if _STARTS_WITH_VERB.match(outcome) else f"had {outcome}"


def _when(result: Row) -> str:
    time = result["timepoint"]
    if not time:
        return "" if _NAMES_A_TIME.search(result["outcome"]) else " (time not found)"
    if time.lower() in result["outcome"].lower() and result["outcome_name"] not in _EVENTS:
        return ""
    if _STARTS_WITH_PREPOSITION.match(time):
        return f" {_lower(time)}"
    if not result["timepoint_days"]:
        return f" ({time})"
    if not time[0].isdigit() and re.search(r"\d$", time):  # "day 28"
        return f" {'by' if result['outcome_name'] == 'mortality' else 'at'} {_lower(time)}"
    cumulative = result["timepoint_source"] == "follow-up" or result["outcome_name"] == "mortality"
    return f" {'over' if cumulative and result['polarity'] != 'good' else 'at'} {_lower(time)}"


def _lower(text: str) -> str:
    """For the middle of a sentence; abbreviations such as HIV keep their capitals."""
    return text[0].lower() + text[1:] if re.match(r"[A-Z][a-z]+(?:[ ,-]|$)", text) else text
