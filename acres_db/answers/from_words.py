"""Read a finding from an abstract's wording, where it gives no numbers that settle it."""

import re
from collections.abc import Callable, Iterator
from itertools import permutations
from typing import NamedTuple, TypeVar

from acres_db.answers.answer import Direction
from acres_db.answers.candidate import TRIAL, Candidate
from acres_db.answers.from_numbers import LIFE_AND_DEATH, sign_of
from acres_db.answers.matching import Element, Passage, read_element
from acres_db.answers.pairs import INACTIVE, NAMES_IT, UNNAMED, Pair
from acres_db.answers.phrasing import EMPTY_TERMS
from acres_db.answers.rewording import nearest_wording
from acres_db.answers.screening import MENTIONS_IT, without_patients
from acres_db.evidence.findings import read_effects
from acres_db.evidence.polarity import conclusion, recommends
from acres_db.vocabulary import comparator_kind, drug_classes, normalise, outcome_polarity, treatment_agents

Name = TypeVar("Name")
SURE = 0.7  # the confidence at which one reading can carry a verdict
SURE_OF_WORDS = 0.8  # and at which a difference read from words can, or can carry grade A
HIGHER: dict[Direction, int] = {"higher": 1, "lower": -1, "no difference": 0}
_UNCORROBORATED = 0.65
_UNMISTAKABLE = 0.9  # even so, it takes two such findings to carry a verdict against their conclusions
_BY_IMPLICATION = 0.6
_INEXACT = 0.39  # the confidence left in a sentence that compares nothing, or speaks only of a like outcome
_OF_DEATH = re.compile(r"mortality|death|survival", re.IGNORECASE)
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
_OF_THE_GROUPS = re.compile(
    r"\b(?:differ|similar|same|equal|equivalen|compar|signific|group|arm|placebo|control|vs|versus"
    r"|ratio|p ?[>=]|treatment)",
    re.IGNORECASE,
)
_RELIEF = re.compile(
    r"(?=\b((?:relief|resolution|freedom|healing|improvements?) (?:of|in|from) (?:\w+ )?\w+"
    r"|\w+[ -](?:relief|free|response|resolution|healing|improvement)\b))",
    re.IGNORECASE,
)
_NONE_DIFFERED = re.compile(
    r"\b(?:no (?:\w+ ){0,3}differences?|similar|not differ|comparable)\b.{0,80}\b(?:any|all|other|secondary)"
    r" (?:\w+ ){0,3}(?:outcome|end ?point|variable|parameter|measure)"
    r"|\b(?:all|other|secondary) (?:\w+ ){0,2}(?:outcomes|end ?points) (?:were similar|did not differ)",
    re.IGNORECASE,
)
# Such a sentence sets patients or doses against each other, not the groups.
_OTHER_CONTRAST = re.compile(
    r"\b(?:predict(?:or|ed)|correlat|related to baseline|meta-regression|interaction|sub-?groups? of|these patients"
    r"|no (?:\w+ )?(?:relation|association)(?:ship)? between|(?:with|than) (?:\w+ ){0,3}(?:those|patients) without"
    r"|than (?:\w+ )?(?:other patients|non-?responders|non-?survivors))",
    re.IGNORECASE,
)
_JUDGES = re.compile(r"\b(?:effective|efficac|superior|better|benefi|improv|reduc|relie|prevent)", re.IGNORECASE)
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
    stated: bool = True


def read_outcome(candidate: Candidate, pair: Pair, outcome: Element) -> Said | None:
    """From the likeliest sentence that states this very result. Failing one, the reading is left as unclear."""
    sign = sign_of(outcome_polarity(outcome.text))

    def reworded(words: str) -> Iterator[Said]:
        is_opposite = sign * sign_of(outcome_polarity(words)) < 0
        return (said._replace(vote=-said.vote) if is_opposite else said for said in _on_outcome(candidate, pair, words))

    def readings() -> Iterator[Said]:
        for said in _on_outcome(candidate, pair, outcome.text):
            # More "pain relief" is less pain.
            reliefs = [words for words in _RELIEF.findall(said.sentence) if sign < 0 and _names(outcome, words)]
            yield next((s for s in reworded(reliefs[0]) if s.sentence == said.sentence), said) if reliefs else said
        results = candidate.passage(" ".join(candidate.results))
        if outcome.coverage(results) > NAMES_IT and (words := outcome.worded_as(results)) != outcome.text:
            yield from reworded(words)

    fallback = None
    for said in readings():
        said = said._replace(outcome=outcome.text)
        if _states(candidate, outcome, said) and _speaks_of(candidate, pair, said.sentence, said.vote):
            # Wording is sometimes read the wrong way round, so a finding at odds with the conclusion is doubtful.
            benefit = said.vote * sign
            if benefit and said.confidence > _UNCORROBORATED and (benefit > 0) != (praise_for(candidate, pair) >= 0.5):
                return said._replace(confidence=SURE if said.confidence >= _UNMISTAKABLE else _UNCORROBORATED)
            return said
        fallback = fallback or said._replace(confidence=said.confidence * _INEXACT)
    return fallback or _among_all_outcomes(candidate, outcome) or _in_like_words(candidate, outcome, reworded)


def _in_like_words(candidate: Candidate, outcome: Element, read: Callable[[str], Iterator[Said]]) -> Said | None:
    """Like words may name another outcome, so the finding is given under the abstract's words, and left unclear."""
    if _OF_DEATH.search(outcome.text):
        return None
    words = nearest_wording(outcome.text, [*candidate.results, *candidate.document.abbreviations.values()])
    if not words or not (element := read_element(words, "outcome")):
        return None
    said = next((said for said in read(words) if _states(candidate, element, said)), None)
    return said and said._replace(confidence=said.confidence * _INEXACT)


def _names(outcome: Element, words: str) -> bool:
    return outcome.coverage(Passage(words)) > NAMES_IT


def _among_all_outcomes(candidate: Candidate, outcome: Element) -> Said | None:
    """A statement that no outcome differed speaks of each that the methods list."""
    sentence = next(filter(_NONE_DIFFERED.search, candidate.results), None)
    if sentence and outcome.coverage(candidate.passage(" ".join(candidate.methods))) >= MENTIONS_IT:
        return Said(0, _BY_IMPLICATION, sentence, outcome.text, "no difference")
    return None


def _states(candidate: Candidate, outcome: Element, said: Said) -> bool:
    """Whether the sentence gives a result for this very outcome."""
    if _OTHER_CONTRAST.search(said.sentence) and not _OTHER_CONTRAST.search(outcome.text):
        return False
    sentence = without_patients(said.sentence)
    if normalise(outcome.text, "outcome") in LIFE_AND_DEATH:
        sentence = _ONE_CAUSE_OF_DEATH.sub("", sentence)
    # A change in "death or stroke" is not a change in each; "no change in death or stroke" does speak of each.
    if said.vote and not _COMPOSITE.search(outcome.text):
        sentence = _COMPOSITE.sub(" ", sentence)
    compares = _COMPARES.search(said.sentence) is not None if said.vote else said.stated
    return compares and outcome.coverage(candidate.passage(sentence)) >= MENTIONS_IT


def _speaks_of(candidate: Candidate, pair: Pair, sentence: str, vote: int) -> bool:
    """Whether the sentence is about this pair, where the article has other treatments that it could be about."""
    if not pair.named:
        return True
    own, other = (
        _telling_terms(candidate, *groups) for groups in permutations((pair.treatment, pair.comparator or ""))
    )
    terms = candidate.passage(sentence).terms
    if not vote and not (own | other) & terms and not _OF_THE_GROUPS.search(sentence):
        return False
    if candidate.source.design != TRIAL:
        element = read_element(pair.agent, "intervention")
        texts = (sentence, candidate.document.title)
        if element and not any(element.coverage(candidate.passage(text)) > NAMES_IT for text in texts):
            return False
    elif (thirds := _third_groups(candidate, pair)) and not (own & terms and other & terms):
        # A treatment that is named alone is understood to be set against the control.
        named = any(_telling_terms(candidate, third, pair.treatment) & terms for third in thirds)
        if named or not own & terms or pair.against != INACTIVE:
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


def _third_groups(candidate: Candidate, pair: Pair) -> list[str]:
    given = {*treatment_agents(pair.treatment), *treatment_agents(pair.comparator or "")}
    of_rivals = pair.against != INACTIVE and comparator_kind(pair.comparator or "") == "active"
    return [
        arm.words
        for arm in candidate.arms
        if set(treatment_agents(arm.words)) - given or (of_rivals and comparator_kind(arm.words) == "placebo")
    ]


def praise_for(candidate: Candidate, pair: Pair) -> float:
    """The probability that the authors conclude in favour of the treatment."""
    others = [pair.comparator] if pair.comparator else []
    role = "experimental" if pair.against == INACTIVE else candidate.role_of(pair.treatment)
    return recommends(candidate.document, pair.treatment, others, role)


def read_conclusion(candidate: Candidate, pair: Pair) -> Said:
    """The authors' conclusion, unless it is kinder than what they report of their primary outcome."""
    document, praise = candidate.document, praise_for(candidate, pair)
    primary = next((named.words for named in candidate.outcomes if named.is_primary), None)
    said = next(_on_outcome(candidate, pair, primary), None) if primary else None
    if (
        said
        and primary
        and said.stated
        and said.confidence >= SURE
        and _speaks_of(candidate, pair, said.sentence, said.vote)
    ):
        vote = said.vote * sign_of(outcome_polarity(primary))
        if said.vote == 0 or (vote and (vote > 0) == (praise >= 0.5)):
            return said._replace(vote=vote)
    closing = [sentence.text for sentence in conclusion(document)]
    own, other = (Passage(group or "").terms for group in (pair.treatment, pair.comparator))
    sentence = max(
        closing, key=lambda s: bool((own - other) & candidate.passage(s).terms) + 1.5 * bool(_JUDGES.search(s))
    )
    role = "control" if pair.against == INACTIVE else candidate.role_of(pair.comparator)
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


def _on_outcome(candidate: Candidate, pair: Pair, outcome: str) -> Iterator[Said]:
    """A sentence that names no group speaks of the one that was tested, so the groups are read in the trial's order."""
    first, second, turn = pair.treatment, pair.comparator, 1
    if second and (candidate.role_of(first), candidate.role_of(second)) == ("control", "experimental"):
        first, second, turn = second, first, -1
    for effect in read_effects(candidate.document, first, second, outcome, candidate.sentence_classes or None):
        if effect.outcome_found:
            vote = HIGHER[effect.direction] * turn
            yield Said(vote, effect.confidence, effect.sentence.text, outcome, name_of(HIGHER, vote), effect.stated)


def name_of(votes: dict[Name, int], vote: int) -> Name:
    return next(name for name, value in votes.items() if value == vote)
