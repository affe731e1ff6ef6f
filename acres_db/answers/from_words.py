"""Read a finding from an abstract's wording, where it gives no numbers that settle it."""

import re
from itertools import permutations
from typing import Literal, NamedTuple

from acres_db.answers.answer import Direction
from acres_db.answers.candidate import TRIAL, Candidate
from acres_db.answers.from_numbers import LIFE_AND_DEATH, sign_of
from acres_db.answers.matching import Element, Passage, read_element
from acres_db.answers.pairs import INACTIVE, NAMES_IT, UNNAMED, Pair
from acres_db.answers.phrasing import EMPTY_TERMS
from acres_db.answers.screening import MENTIONS_IT, without_patients
from acres_db.evidence.findings import find_effect
from acres_db.evidence.polarity import conclusion, recommends
from acres_db.vocabulary import drug_classes, normalise, outcome_polarity, treatment_agents

SURE = 0.7  # the confidence at which one reading can carry a verdict
SURE_FOR_A = 0.8  # and at which a reading of words can carry grade A
HIGHER: dict[Direction, int] = {"higher": 1, "lower": -1, "no difference": 0}
_UNCORROBORATED = 0.65
_INEXACT = 0.39  # the confidence left in a sentence that compares nothing, or speaks only of a like outcome
_ONE_CAUSE_OF_DEATH = re.compile(
    r"(?:sudden|cardiac|cardiovascular|coronary|arrhythmic|cancer|specific|free|mode of) (?:deaths?|mortality|survival)"
    r"|(?:deaths?|mortality) (?:from|due to|after) (?!any|all)",
    re.IGNORECASE,
)
_COMPOSITE = re.compile(
    r"(?:[^\s();]+ ){0,5}(?:or|and/or) (?:[^\s();]+ ?){1,4}|\b(?:composite|combined (?:end|out|risk|inc))[^;()]*",
    re.IGNORECASE,
)
_COMPARES = re.compile(
    r"\b(?:vs|versus|compar|than|differ|similar|same|equal|equivalent|respectively|group|arm|placebo|control|signific"
    r"|reduc|lower"
    r"|higher|increas|decreas|improv|effect|affect|benefi|prevent|associat|superior|inferior|better|worse|fewer|less"
    r"|more|greater"
    r"|short|long|prolong|favou?r|both|either|neither|ratio|risk|chang|p ?[<=>])",
    re.IGNORECASE,
)
_DENIES_DIFFERENCE = re.compile(
    r"\b(?:(?:no|not|nor|ns)\b|neither|none|without|non-?signific|insignific|similar|same|equal|equivalen|comparabl"
    r"|identical"
    r"|non-?inferior|un(?:changed|affected|altered)|as \w+ as|both|fail|lack|little|trend|tend"
    r"|p ?(?:>|= ?0?[.·](?:0[5-9]|[1-9])))"
    r"|\b0[.·]\d+ ?(?:to|[-–,]) ?[1-9]\d?[.·]\d|[-−]\d[\d.]*%? ?(?:to|,) ?\+?\d",
    re.IGNORECASE,
)
_RELIEF = re.compile(
    r"(?=\b((?:relief|resolution|freedom|healing|improvements?) (?:of|in|from) (?:\w+ )?\w+"
    r"|\w+[ -](?:relief|free|response|resolution|healing|improvement)\b))",
    re.IGNORECASE,
)
_ALL_GROUPS = re.compile(r"\b(?:all|among|across|any|between)\b.{0,30}\b(?:groups|arms|treatments)\b", re.IGNORECASE)
_YARDSTICK = re.compile(r"\b(?:than|vs\.?|versus|compared (?:with|to)|superior to|relative to) ((?:\S+ ?){1,5})", re.I)
_BETTER_THAN = re.compile(r"\b(?:than|superior|inferior to|compared (?:with|to)|advantages? over|versus)\b", re.I)
_AS_GOOD = re.compile(
    r"\b(?:as (?:\w+ ){1,3}as|similar|comparabl|equivalent|equal|non-?inferior|both|alternative)", re.I
)


class Said(NamedTuple):
    vote: int
    confidence: float
    sentence: str
    outcome: str | None = None
    direction: Direction | None = None


def read_outcome(candidate: Candidate, pair: Pair, outcome: Element) -> Said | None:
    sign = sign_of(outcome_polarity(outcome.text))

    def reworded(words: str) -> Said | None:
        said = _on_outcome(candidate, pair, words)
        return said._replace(vote=-said.vote) if said and sign * sign_of(outcome_polarity(words)) < 0 else said

    said = _on_outcome(candidate, pair, outcome.text)
    if not said and outcome.coverage(results := candidate.passage(" ".join(candidate.results))) > NAMES_IT:
        said = reworded(outcome.worded_as(results))
    # More "pain relief" is less pain.
    for words in _RELIEF.findall(said.sentence) if said and sign < 0 else ():
        if outcome.coverage(Passage(words)) > NAMES_IT:
            said = reworded(words)
            break
    if not said:
        return None
    is_exact = _states(candidate, outcome, said) and _speaks_of(candidate, pair, said.sentence, said.vote)
    confidence = said.confidence * (1 if is_exact else _INEXACT)
    # Wording is sometimes read the wrong way round, so a finding at odds with the conclusion cannot stand alone.
    benefit = said.vote * sign
    if benefit and confidence > _UNCORROBORATED and (benefit > 0) != (praise_for(candidate, pair) >= 0.5):
        confidence = _UNCORROBORATED
    return said._replace(outcome=outcome.text, confidence=confidence)


def _states(candidate: Candidate, outcome: Element, said: Said) -> bool:
    """Whether the sentence gives a result for this very outcome."""
    sentence = without_patients(said.sentence)
    if normalise(outcome.text, "outcome") in LIFE_AND_DEATH:
        sentence = _ONE_CAUSE_OF_DEATH.sub("", sentence)
    # A change in "death or stroke" is not a change in each; "no change in death or stroke" does speak of each.
    if said.vote and not _COMPOSITE.search(outcome.text):
        sentence = _COMPOSITE.sub(" ", sentence)
    # "No difference" is also what the model says where it sees nothing, so the sentence must say it too.
    cue = _COMPARES if said.vote else _DENIES_DIFFERENCE
    return outcome.coverage(candidate.passage(sentence)) >= MENTIONS_IT and cue.search(said.sentence) is not None


def _speaks_of(candidate: Candidate, pair: Pair, sentence: str, vote: int) -> bool:
    """Whether the sentence is about this pair, where the article has other treatments that it could be about."""
    if not pair.named:
        return True
    own, other = (
        _telling_terms(candidate, *groups) for groups in permutations((pair.treatment, pair.comparator or ""))
    )
    terms = candidate.passage(sentence).terms
    if candidate.source.design != TRIAL:
        element = read_element(pair.agent, "intervention")
        texts = (sentence, candidate.document.title)
        if element and not any(element.coverage(candidate.passage(text)) > NAMES_IT for text in texts):
            return False
    elif _has_third_group(candidate, pair) and not (own & terms and other & terms):
        return not vote and _ALL_GROUPS.search(sentence) is not None
    # "Lower with A than with B" says nothing of A against placebo.
    yardsticks = [candidate.passage(words).terms for words in _YARDSTICK.findall(sentence)]
    if not vote or any(yardstick & (own | other) for yardstick in yardsticks):
        return True
    rivals = {agent for words in _YARDSTICK.findall(sentence) for agent in treatment_agents(words)}
    return not rivals or pair.against == UNNAMED or all(pair.agent in drug_classes(rival) for rival in rivals)


def _telling_terms(candidate: Candidate, group: str, other: str) -> frozenset[str]:
    own = candidate.passage(" ".join([group, *drug_classes(group)[:1]])).terms
    return own - Passage(other).terms - EMPTY_TERMS


def _has_third_group(candidate: Candidate, pair: Pair) -> bool:
    given = {*treatment_agents(pair.treatment), *treatment_agents(pair.comparator or "")}
    return any(set(treatment_agents(arm.words)) - given for arm in candidate.arms)


def praise_for(candidate: Candidate, pair: Pair) -> float:
    """The probability that the authors conclude in favour of the treatment."""
    others = [pair.comparator] if pair.comparator else []
    return recommends(candidate.document, pair.treatment, others, "experimental" if pair.against == INACTIVE else None)


def read_conclusion(candidate: Candidate, pair: Pair) -> Said:
    """The authors' conclusion, unless it is kinder than what they report of their primary outcome."""
    document, praise = candidate.document, praise_for(candidate, pair)
    primary = next((named.words for named in candidate.outcomes if named.is_primary), None)
    said = _on_outcome(candidate, pair, primary) if primary else None
    if said and primary and said.confidence >= SURE and _speaks_of(candidate, pair, said.sentence, said.vote):
        vote = said.vote * sign_of(outcome_polarity(primary))
        if said.vote == 0 or (vote and (vote > 0) == (praise >= 0.5)):
            return said._replace(vote=vote)
    closing = [sentence.text for sentence in conclusion(document)]
    own, other = (Passage(group or "").terms for group in (pair.treatment, pair.comparator))
    sentence = next((text for text in closing if (own - other) & candidate.passage(text).terms), closing[0])
    role: Literal["control"] | None = "control" if pair.against == INACTIVE else None
    rival = recommends(document, pair.comparator, [pair.treatment], role) if pair.comparator else 0.0
    if max(praise, rival) < 0.5:
        return Said(0, 1 - max(praise, rival), sentence)
    vote, confidence = (1, praise) if praise > rival else (-1, rival)
    confidence *= 1 if candidate.source.design == TRIAL or _speaks_of(candidate, pair, sentence, vote=0) else _INEXACT
    if pair.against == INACTIVE:
        return Said(vote, confidence, sentence)
    # Authors also recommend a treatment that is only as good as its rival, or that beat a third group.
    contrasting = [
        text for text in closing if _BETTER_THAN.search(text) and (other - own) & candidate.passage(text).terms
    ]
    if contrasting and min(praise, rival) < 0.5:
        return Said(vote, confidence, contrasting[0])
    as_good = next((text for text in closing if _AS_GOOD.search(text)), None)
    return Said(0, confidence * (1 if as_good or candidate.noninferiority else _INEXACT), as_good or sentence)


def _on_outcome(candidate: Candidate, pair: Pair, outcome: str) -> Said | None:
    classes = candidate.sentence_classes or None
    effect = find_effect(candidate.document, pair.treatment, pair.comparator, outcome, sentence_classes=classes)
    if not effect.outcome_found or not effect.sentence:
        return None
    return Said(HIGHER[effect.direction], effect.confidence, effect.sentence.text, outcome, effect.direction)
