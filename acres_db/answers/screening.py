"""Decide whether an article is on the question, and say why if it is not."""

import re
from collections.abc import Iterable, Sequence

from acres_db.answers.candidate import TRIAL, Candidate
from acres_db.answers.matching import Element, Passage, Search
from acres_db.answers.pairs import JOINED, NAMES_IT, Pair, find_pairs, gives
from acres_db.vocabulary import comparator_kind, treatment_agents

MENTIONS_IT = 0.7  # the coverage at which a whole article is taken to mention an element

RETRACTED = "retracted"
BY_HAND = "excluded by hand"
_NO_EVIDENCE_IN = {"protocol": "a protocol, with no results", "animal or laboratory study": "not a study of people"}

_TOPICS = {
    topic: re.compile(rf"\b(?:{cue})", re.IGNORECASE)
    for topic, cue in {
        "pharmacokinetics": "pharmacokinetic|bioequivalen|bioavailab|drug interaction",
        "costs": "costs?\\b|economic",
        "prediction": "predict|prognostic|polymorphism|genotype",
        "diagnosis": "diagnostic",
        "practice": "survey|(?:prescribing|treatment|practice) patterns|utili[sz]ation",
        "volunteers": "volunteers|(?:healthy|normal) (?:\\w+ )?subjects",
        "safety": "safe|complications of",
    }.items()
}
_TESTS_EFFECT = re.compile(r"\b(?:efficacy|(?<!cost.)effective|clinical (?:outcomes?|benefit))", re.IGNORECASE)
_PEOPLE_WITH = re.compile(r"\b(?:patients|people|adults|women|men|children|subjects|participants|infants)\b", re.I)
_FEW_WORDS = r"(?:(?!(?:in|among|for|after|versus|randomi[sz]ed|were|was)\b)[^\s,.;:]+ ?){1,5}"
_BACKGROUND_TREATMENT = re.compile(
    r"\b(?:(?:patients|subjects|people|adults|women|men|children|failure|already|not|while) (?:receiving|taking|on"
    r"|treated with)|despite"
    r"|added to|adjunct(?:ive)? to|add-on to|in addition to|on top of|(?:intoleran|refractory|resistant"
    r"|unresponsive)"
    rf"\w* (?:to|of)|background|concomitant|independent of|regardless of|adjust\w+ for|without) {_FEW_WORDS}",
    re.IGNORECASE,
)
_NOT_THE_PATIENTS = re.compile(
    r"\b(?:without|free of|no (?:history|evidence) of|not (?:known to )?have|exclud\w+"
    r"|(?:risk|incidence|development) of|new-onset|incident|(?:end ?points?|outcomes?) (?:was|were|included))"
    rf" (?:(?:[\w-]+ ){{1,5}}n?or )?{_FEW_WORDS}",
    re.IGNORECASE,
)
_OUTCOMES_NAMED = re.compile(
    rf"\b(?:primary|composite) (?:\w+ )?(?:event|end ?point|outcome)[^.]*|(?<=\w) on (?!patients){_FEW_WORDS}(?=in )",
    re.I,
)
_WHO_WAS_STUDIED = re.compile(
    rf"\b(?:in|among|for) (?:[\w-]+ ){{0,2}}(?:patients|people|adults|women|men|children|subjects) with {_FEW_WORDS}",
    re.I,
)
_PREVENTED = re.compile(rf"\bprevent(?:ion of|ing|s)? {_FEW_WORDS}", re.IGNORECASE)


def unusable(candidate: Candidate) -> str | None:
    """Why the article is no evidence on any question."""
    if candidate.retracted:
        return RETRACTED
    return _NO_EVIDENCE_IN.get(candidate.source.design)


def off_question(search: Search, candidate: Candidate) -> str | None:
    if not candidate.document.abstract:
        return "no abstract"
    # The index settles most cases without reading the text.
    if search.outcome and candidate.mentions(search.outcome) <= NAMES_IT:
        return f"does not report {search.outcome.text}"
    if topic := _other_topic(search, candidate):
        return f"a study of {topic}"
    if search.population and not _studies_population(search, search.population, candidate):
        return f"not a study of {search.population.text}"
    if search.intervention and (reason := misses_intervention(search, search.intervention, candidate)):
        return reason
    if search.outcome and not _reports_outcome(search, search.outcome, candidate):
        return f"does not report {search.outcome.text}"
    if not search.intervention and not _addresses_type(search, candidate):
        return f"not a study of {search.question.type}"
    return None


def is_close(search: Search, candidate: Candidate) -> bool:
    """A looser test, for when nothing passes the strict one: groups are often named otherwise than in the question."""
    if not search.intervention or search.question.purpose != "treatment" or candidate.tier == 3:
        return False
    if search.population and not _studies_population(search, search.population, candidate):
        return False
    if search.outcome and not _reports_outcome(search, search.outcome, candidate):
        return False
    names = [arm.words for arm in candidate.arms]
    given = [gives(search.intervention, candidate, name) > NAMES_IT for name in names]
    if len(given) > 1 and all(given) and not search.comparator:
        return False
    title = _BACKGROUND_TREATMENT.sub(" ", candidate.document.title)
    aims = [_BACKGROUND_TREATMENT.sub(" ", text) for text in candidate.aims]
    tested = candidate.passage(" ".join([title, *names, *(() if names else aims)]))
    sides = [side for side in (search.intervention, search.comparator) if side and not side.inactive]
    is_of_rivals = names and all(map(treatment_agents, names)) and not any(map(JOINED.search, names))
    if is_of_rivals and search.comparator and search.comparator.inactive:
        return False
    return _are_described(sides, candidate, tested, aims)


def _are_described(sides: Sequence[Element], candidate: Candidate, tested: Passage, aims: Sequence[str]) -> bool:
    """Each side's drugs, and some word of the intervention, must be in the title or a group's name."""
    described = candidate.passage(" ".join([candidate.document.title, *(arm.words for arm in candidate.arms), *aims]))
    return (
        any(need.credit(tested) for side in sides[:1] for need in side.needs)
        and all(need.credit(tested) for side in sides for need in side.needs if need.essential)
        and all(side.coverage(described) > NAMES_IT for side in sides)
    )


def _other_topic(search: Search, candidate: Candidate) -> str | None:
    """What the title says that the article is about, if that is not whether a treatment works and was not asked."""
    question, title = search.question, candidate.document.title
    if question.purpose != "treatment" or question.type == "cause" or _TESTS_EFFECT.search(title):
        return None
    for topic, cue in _TOPICS.items():
        if cue.search(title) and not cue.search(question.text) and not (topic == "safety" and search.outcome):
            return topic
    return None


def _names(element: Element, candidate: Candidate, texts: Iterable[str]) -> bool:
    return element.coverage(candidate.passage(" ".join(texts))) > NAMES_IT


def _studies_population(search: Search, population: Element, candidate: Candidate) -> bool:
    if candidate.mentions(population) < MENTIONS_IT:
        return False
    # Where the extractor has found the patients' conditions, a further one counts only if it is said of the patients.
    aims = [text for text in candidate.aims if not candidate.conditions or _PEOPLE_WITH.search(text)]
    texts = [_OUTCOMES_NAMED.sub(" ", _NOT_THE_PATIENTS.sub(" ", text)) for text in (candidate.document.title, *aims)]
    if search.outcome and search.question.type != "prevention":
        texts = [_PREVENTED.sub(" ", text) for text in texts]
    focus = candidate.passage(" ".join([*candidate.conditions, *texts]))
    diseases = [need for need in population.needs if need.kind == "disease"]
    if not diseases:
        return population.coverage(focus) > NAMES_IT
    return all(need.credit(focus) for need in (diseases[0], *(need for need in population.needs if need.essential)))


def misses_intervention(search: Search, intervention: Element, candidate: Candidate) -> str | None:
    passing = f"not a study of {intervention.text}"
    if candidate.mentions(intervention) < MENTIONS_IT and not intervention.inactive:
        return passing
    if search.question.purpose == "treatment" and len(candidate.arms) > 1:
        if pairs := find_pairs(search, candidate):
            return (
                None if _is_tested(intervention, candidate, pairs) else f"{intervention.text} was not what was tested"
            )
        given = [gives(intervention, candidate, arm.words) > NAMES_IT for arm in candidate.arms]
        if search.comparator and any(given):
            return f"not compared with {search.comparator.text}"
        if all(given):
            return f"every group had {intervention.text}"
        if any(treatment_agents(arm.words) for arm in candidate.arms):
            return passing
    # A trial's groups may have been missed, or be named "intervention" and "control"; a review has none.
    texts = [
        candidate.document.title,
        *(candidate.aims if candidate.source.design != TRIAL or not candidate.arms else ()),
    ]
    if not any(_names(intervention, candidate, [_BACKGROUND_TREATMENT.sub(" ", text)]) for text in texts):
        return passing
    if search.comparator and not _has_comparator(search.comparator, candidate):
        return f"not compared with {search.comparator.text}"
    return None


def _is_tested(intervention: Element, candidate: Candidate, pairs: Sequence[Pair]) -> bool:
    """A group's name may hold a treatment that all groups had. Then the title leaves it out, or calls it background."""
    title = candidate.document.title
    if _names(intervention, candidate, [title]):
        return _names(intervention, candidate, [_BACKGROUND_TREATMENT.sub(" ", title)])
    return any(not JOINED.search(pair.treatment) for pair in pairs)


def _has_comparator(comparator: Element, candidate: Candidate) -> bool:
    if comparator.inactive:
        return not candidate.arms or any(comparator_kind(arm.words) != "active" for arm in candidate.arms)
    return _names(comparator, candidate, [candidate.document.title, *candidate.aims])


def _reports_outcome(search: Search, outcome: Element, candidate: Candidate) -> bool:
    if not search.intervention and not search.population:
        return _names(
            outcome, candidate, [candidate.document.title, *(o.words for o in candidate.outcomes if o.is_primary)]
        )
    texts = [*candidate.results, *(row["outcome"] for row in candidate.comparisons)]
    if candidate.source.design in ("review", "guideline"):  # all that they say may be classed as background
        texts.append(candidate.document.title)
    return any(_names(outcome, candidate, [without_patients(text)]) for text in reversed(texts))


def without_patients(sentence: str) -> str:
    """In "fewer falls in women with osteoporosis", osteoporosis is no outcome."""
    return _WHO_WAS_STUDIED.sub(" ", sentence)


_TYPE_WORDS = {
    "diagnosis": re.compile(r"\b(?:diagnos(?:is|tic|ing)|sensitivity|specificity|accuracy|detect)", re.IGNORECASE),
    "prognosis": re.compile(r"\b(?:prognos|predict|natural history|survival|long-term outcome|course)", re.IGNORECASE),
    "cause": re.compile(r"\b(?:risk|associat|cause|a?etiolog)", re.IGNORECASE),
    "screening": re.compile(r"\bscreen", re.IGNORECASE),
}
_TREATS = re.compile(r"\b(?:treat|therap|efficacy|effect|manag|prevent|intervention|trial)", re.IGNORECASE)


def _addresses_type(search: Search, candidate: Candidate) -> bool:
    """With no intervention or test to go by, the title must show that the study asks this type of question."""
    if cue := _TYPE_WORDS.get(search.question.type):
        return bool(cue.search(candidate.document.title))
    title = candidate.document.title
    return candidate.source.design == TRIAL or bool(_TREATS.search(title) or treatment_agents(title))
