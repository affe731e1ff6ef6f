"""How much of a part of the question (its population, say) a piece of text names."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

from acres_db.answers.phrasing import EMPTY_TERMS, says_something
from acres_db.answers.question import Question, Role
from acres_db.answers.terms import terms_of
from acres_db.vocabulary import class_members, comparator_kind, find_concepts, synonyms
from acres_db.vocabulary.spelling import TOKEN

Phrase = tuple[str, ...]

_OUT_OF_ORDER = 0.75  # the credit for all of a concept's words, but not side by side
_OFFERS_CHOICE = re.compile(r"\b(?:or|such as|including|e\.g)\b|[(]", re.IGNORECASE)
_ABSENT = re.compile(r"\b(?:without|who (?:do|have) not|not)\b[^,]*", re.IGNORECASE)
_WITH_USUAL_CARE = re.compile(
    r" (?:in addition to|added to|plus|and) (?:usual|standard|routine) (?:care|treatment|therapy)$", re.IGNORECASE
)
# Abstracts word doses too variously to search for. They still tell the groups of one trial apart.
_DOSE = re.compile(
    r"\b\d[\d.,]*[ -]?(?:[mµμnk]?g|mcg|ml|iu|u|units?|gy|%)(?:/\w+)*(?!\w)|\b(?:once|twice"
    r"|\w+ times)\b(?: a day| weekly)?"
    r"|\b(?:per|a|every)(?: \d+)? (?:hour|day|week)s?\b|\bfor \d+ (?:day|week|month)s?\b",
    re.IGNORECASE,
)
_NAMES_SOMETHING_ELSE = frozenset(
    terms_of("channel receptor antagonist blocker inhibitor modulator sensitizer sparing binder resistance deficiency")
)
# Words of a question, and what else to search for with them. These are near, not exact, synonyms.
_RELATED = {
    "mortality, survival": "fatal",
    "adverse events, adverse effects, side effects, safety": "adverse, complication, toxicity, tolerated",
    "elderly, older, geriatric, seniors": "",
    "infants, babies, newborns, neonates, neonatal": "",
    "hospitalization": "hospitalized, readmission, rehospitalization",
    "cancer": "carcinoma, tumor, malignancy, neoplasm",
    "vaccine, vaccination, immunization": "",
    "recurrence, relapse": "",
    "kidney disease, renal disease": "nephropathy, renal insufficiency, renal failure, kidney failure",
    "hypercholesterolemia, hyperlipidemia, dyslipidemia, high cholesterol": "",
    "glycemic control, blood sugar, glucose control": "HbA1c, glycated hemoglobin, glucose",
    "coronary heart disease, coronary artery disease, coronary disease": "angina, acute coronary syndrome",
    "progression": "decline, deterioration, worsening",
    "cardiovascular events": "MACE, cardiovascular outcomes",
    "hormone replacement therapy, hormone therapy, HRT": "estrogen, estradiol",
    "exercise, exercise therapy, exercise training": "aerobic training, resistance training, physical training",
    "children": "infant, adolescent, schoolchildren, boy, girl",
    "pregnancy": "antenatal, prenatal, gestational, maternal",
    "stopping, withdrawing, withdrawal, discontinuation, deprescribing": "",
}
# An article without these is about other patients, or about the opposite of what is asked.
_ESSENTIAL = ("children", "pregnancy", "stopping")


class Passage:
    """Text as index terms."""

    def __init__(self, text: str) -> None:
        terms = terms_of(text)
        self.terms = frozenset(terms)
        self._run = f" {' '.join(terms)} "

    def has(self, phrase: Phrase) -> bool:
        return f" {' '.join(phrase)} " in self._run

    def has_drug(self, phrase: Phrase) -> bool:
        """Calcium is not named by "calcium channel blocker", nor estrogen by "estrogen receptor"."""
        words = f" {' '.join(phrase)} "
        longer = self.terms & _NAMES_SOMETHING_ELSE
        return self._run.count(words) > sum(self._run.count(f"{words}{term} ") for term in longer)


@dataclass(frozen=True)
class Need:
    """One concept or word of the question. Any of its phrases meets it."""

    words: str
    phrases: frozenset[Phrase]
    kind: str | None = None
    essential: bool = False
    loose_terms: frozenset[str] = frozenset()
    names: tuple[str, ...] = field(default=(), compare=False)  # the phrases before they were stemmed

    @cached_property
    def _by_first_term(self) -> dict[str, list[Phrase]]:
        index: dict[str, list[Phrase]] = {}
        for phrase in self.phrases:
            index.setdefault(phrase[0], []).append(phrase)
        return index

    def credit(self, passage: Passage) -> float:
        starts = self._by_first_term
        has = passage.has if self.kind == "disease" else passage.has_drug
        if any(has(phrase) for first in starts.keys() & passage.terms for phrase in starts[first]):
            return 1.0
        return _OUT_OF_ORDER if self.loose_terms and self.loose_terms <= passage.terms else 0.0


@dataclass(frozen=True)
class Element:
    """The population, intervention, comparator or outcome of a question."""

    text: str
    needs: tuple[Need, ...]
    weights: Mapping[Need, float] = field(default_factory=dict)  # rarer is heavier
    inactive: bool = False  # placebo, usual care or no treatment, which articles name in many ways

    def coverage(self, passage: Passage) -> float:
        return self.share({need: need.credit(passage) for need in self.needs})

    def share(self, credits: Mapping[Need, float]) -> float:
        """The weighted share of the needs that are met; 0 if an essential one is not."""
        if any(need.essential and not credit for need, credit in credits.items()):
            return 0.0
        total = sum(self.weights.get(need, 1.0) for need in credits)
        return sum(self.weights.get(need, 1.0) * credit for need, credit in credits.items()) / total

    def worded_as(self, passage: Passage) -> str:
        """The element in the passage's own synonyms."""
        return " ".join(
            next((name for name in need.names if passage.has(tuple(terms_of(name)))), need.words) for need in self.needs
        )

    @property
    def names_drug(self) -> bool:
        return any(need.kind == "drug" for need in self.needs)


@dataclass(frozen=True)
class Search:
    question: Question
    population: Element | None
    intervention: Element | None
    comparator: Element | None
    outcome: Element | None

    @classmethod
    def of(cls, question: Question) -> "Search":
        return cls(question, *(read_element(getattr(question, role), role) for role in _ROLES))

    @property
    def elements(self) -> dict[Role, Element]:
        return {role: element for role in _ROLES if (element := getattr(self, role))}

    def weighted(self, weights: Mapping[Need, float]) -> "Search":
        elements = (getattr(self, role) for role in _ROLES)
        return Search(self.question, *(element and replace(element, weights=weights) for element in elements))


_ROLES: tuple[Role, ...] = ("population", "intervention", "comparator", "outcome")


@lru_cache(maxsize=1000)
def read_element(text: str | None, role: Role) -> Element | None:
    if not text:
        return None
    is_group = role in ("intervention", "comparator")
    words = _ABSENT.sub("", text) if role == "population" else text
    if role == "intervention":
        words = _WITH_USUAL_CARE.sub("", words)
    if is_group and says_something(plain := _DOSE.sub(" ", words)):
        words = plain
    needs: list[Need] = []
    in_list = False
    for gap, need in _needs(words):
        in_list = bool(_OFFERS_CHOICE.search(gap)) or ("," in gap and (in_list or " or " in words))
        if gap.strip() == "(" and need.words.isupper():
            # The abbreviation of "steady-state plasma glucose (SSPG)" stands for each of those words.
            spelled = -len(need.words)
            needs[spelled:] = [replace(earlier, phrases=earlier.phrases | need.phrases) for earlier in needs[spelled:]]
        if needs and (in_list or (role == "outcome" and " and " in gap)):
            needs[-1] = replace(needs[-1], phrases=needs[-1].phrases | need.phrases, names=needs[-1].names + need.names)
        else:
            needs.append(replace(need, essential=need.essential or (is_group and need.kind == "drug")))
    if not needs:
        return None
    is_inactive = is_group and comparator_kind(_WITH_USUAL_CARE.sub("", text)) != "active"
    return Element(text, tuple(dict.fromkeys(needs)), inactive=is_inactive)


def _needs(text: str) -> Iterator[tuple[str, Need]]:
    """Each concept and each other telling word, with the text that lies between it and the one before."""
    concepts = {concept.start: concept for concept in find_concepts(text)}
    done = 0
    for word in TOKEN.finditer(text):
        if word.start() < done:
            continue
        concept = concepts.get(word.start())
        end = concept.end if concept else word.end()
        words = text[word.start() : end]
        own = tuple(terms_of(words))
        if EMPTY_TERMS.issuperset(own):
            continue
        names = [words]
        if concept:
            names += [concept.name, *synonyms(concept.name)]
            if concept.kind == "drug":
                names += class_members(concept.name)
        names = [name for name in names if not _is_longer_name(name, own)]
        related, essential = _related(own)
        phrases = frozenset(filter(None, (tuple(terms_of(name)) for name in (*names, *related))))
        kind = concept.kind if concept else None
        exact_only = kind in ("drug", "substance") or any(len(term) == 1 for term in own)
        loose = frozenset() if exact_only else frozenset(own) - EMPTY_TERMS
        yield (
            text[done : word.start()],
            Need(words, phrases, kind, essential, loose, tuple(filter(terms_of, (*names, *related)))),
        )
        done = end


def _is_longer_name(name: str, own: Phrase) -> bool:
    terms = terms_of(name)
    return tuple(terms[: len(own)]) == own and not _NAMES_SOMETHING_ELSE.isdisjoint(terms[len(own) :])


def _related(own: Phrase) -> tuple[list[str], bool]:
    for asked, others in _RELATED.items():
        names = asked.split(", ")
        if any(own == tuple(terms_of(name)) for name in names):
            return [*names, *others.split(", ")], names[0] in _ESSENTIAL
    return [], False
