"""What kind of comparator a group is."""

import re
from typing import Literal

from acres_db.vocabulary.drugs import treatment_agents
from acres_db.vocabulary.spelling import key

ComparatorKind = Literal["placebo", "usual care", "active"]

_PLACEBO = re.compile(
    r"\b(?:placebo|sham|dummy|vehicle|pbo|inactive|inert)\b|^(?:[\d.]+ % )?(?!hypertonic)(?:\w+ )?saline\b"
)
_NOTHING_ADDED = re.compile(
    r"^(?:no|not|non(?:treat|interven|supplement|exercis)\w*|without|untreated|unsupplemented|unvaccinated|unscreened"
    r"|tau|soc)\b"
    r"|\b(?:wait(?:ing)? ?list|observation|watchful waiting|expectant|as usual|supportive care|did not receive"
    r"|no (?:treatment|intervention|therapy|further|additional)|delayed (?:treatment|intervention))\b"
)
_USUAL = re.compile(
    r"\b(?:(?:usual|standard|routine|conventional|regular|normal|conservative)(?: \w+){0,2}"
    r" (?:care|treatment|therapy|management|practice)|medical (?:therapy|treatment|management)"
    r"|^(?:the )?(?:control|comparison|usual|standard|conventional)(?: (?:group|arm|patient|subject|condition))?$)"
    r"|\bcontrol(?: (?:group|arm|patient|subject|participant|condition))?$"
)
_ACTIVE_CONTROL = re.compile(r"\b(?:active|positive|rate|rhythm|glycemic|glucose|pressure|tight|intensive) control\b")


def comparator_kind(text: str) -> ComparatorKind:
    """A placebo added to a treatment that both groups get is "placebo"; that treatment alone is "active"."""
    phrase = key(text)
    if _PLACEBO.search(phrase):
        return "placebo"
    if treatment_agents(text) or _ACTIVE_CONTROL.search(phrase):
        return "active"
    return "usual care" if _NOTHING_ADDED.search(phrase) or _USUAL.search(phrase) else "active"
