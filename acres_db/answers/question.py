"""Read a clinical question: its type, and its population, intervention, comparator and outcome (PICO).

A question is cut at its pivot, the verb or adjective that says what is asked: "Do beta-blockers | reduce | mortality
in heart failure". What stands before it is the intervention. The prepositions after it tell outcome from population.
"""

import re
from dataclasses import dataclass, field
from typing import Literal

from acres_db.answers import phrasing
from acres_db.errors import AcresError
from acres_db.vocabulary import find_concepts

QuestionType = Literal["treatment", "prevention", "screening", "harm", "cause", "diagnosis", "prognosis"]
Role = Literal["population", "intervention", "comparator", "outcome"]

LONGEST_QUESTION = 1000
_SIDES: tuple[Role, Role] = ("intervention", "comparator")
_DAYS = {"hour": 1 / 24, "day": 1, "week": 7, "month": 30.44, "year": 365.25}


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    type: QuestionType
    population: str | None = None
    intervention: str | None = None  # or the test, the exposure or the prognostic factor
    comparator: str | None = None
    outcome: str | None = None
    days: float | None = None  # "at 30 days"
    outcome_is_bad: bool = False  # the wording shows it: "prevent", "relieve", "risk of"

    @property
    def purpose(self) -> Literal["treatment", "diagnosis", "prognosis"]:
        """The column of SORT's table that rates the studies."""
        return self.type if self.type == "diagnosis" or self.type == "prognosis" else "treatment"


@dataclass(slots=True)
class _Parts:
    phrases: dict[Role, list[str]] = field(default_factory=dict)

    def add(self, role: Role, phrase: str | None) -> None:
        phrase = phrasing.EDGES.sub("", " ".join((phrase or "").split()))
        if phrasing.says_something(phrase):
            self.phrases.setdefault(role, []).append(phrase)

    def add_with_tail(self, role: Role, text: str, wary: bool = False) -> None:
        """The head of the text has the given role; each phrase after it has the role that its preposition shows.

        When `wary`, a phrase is the population only if it names people or a disease.
        """
        start = 0
        for joint in phrasing.JOINT.finditer(text):
            following: Role = "outcome" if joint["outcome"] else "population"
            if (
                role == following
                or _in_brackets(text, joint.start())
                or (role == "outcome" and phrasing.TAKES_PREPOSITION.search(text, 0, joint.end()))
            ):
                continue
            after = text[joint.end() :]
            if joint["weak"] and role != "outcome" and not _names_patients(after):
                continue
            # "Pain in the leg in patients with sciatica": only the second "in" brings in the patients.
            has_patients = wary or "population" in self.phrases or phrasing.PEOPLE.search(after)
            phrase = phrasing.JOINT.split(after)[0]
            is_part = not phrasing.PEOPLE.search(phrase) and (joint[0] == " for " or not _names_disease(phrase))
            if following == "population" and (wary or role != "intervention") and has_patients and is_part:
                continue
            self.add(role, text[start : joint.start()])
            role, start = following, joint.start() if joint["kept"] else joint.end()
        self.add(role, text[start:])

    def get(self, role: Role) -> str | None:
        return ", ".join(self.phrases.get(role, [])) or None


def parse_question(text: str) -> Question:
    text = " ".join(text.split())
    if len(text) > LONGEST_QUESTION:
        raise AcresError(f"The question has {len(text):,} characters; the limit is {LONGEST_QUESTION:,}.")
    parts = _Parts()
    rest = text.replace("’", "'")
    time = phrasing.TIME.search(rest)
    if time:
        rest = rest[: time.start()] + rest[time.end() :]
    kind = _question_type(rest)
    if not _read_labelled(rest, parts):
        _read_sentence(rest, kind, parts)
    if not parts.phrases:
        raise AcresError(
            "The question names no treatment, condition or outcome. "
            'Ask, for example, "Do beta-blockers reduce mortality in heart failure?"'
        )
    return Question(
        text=text,
        type=kind,
        population=parts.get("population"),
        intervention=parts.get("intervention"),
        comparator=parts.get("comparator"),
        outcome=parts.get("outcome"),
        days=phrasing.count(time["count"]) * _DAYS[time["unit"].lower()] if time else None,
        outcome_is_bad=bool(phrasing.AGAINST_SOMETHING_BAD.search(rest)),
    )


def _question_type(text: str) -> QuestionType:
    kinds: tuple[QuestionType, ...] = ("diagnosis", "prognosis", "screening", "harm", "cause", "prevention")
    for kind in kinds:
        if phrasing.TYPES[kind].search(text):
            if kind in ("diagnosis", "prognosis") and phrasing.ASKS_FOR_EFFECT.search(text):
                continue
            return "harm" if kind == "cause" and any(c.kind == "drug" for c in find_concepts(text)) else kind
    return "treatment"


def _read_labelled(text: str, parts: _Parts) -> bool:
    """Librarians write "P: heart failure; I: bisoprolol; O: mortality"."""
    _, *pieces = phrasing.PICO_LABEL.split(text)
    if len(pieces) < 4:
        return False
    roles: dict[str, Role] = {"p": "population", "i": "intervention", "c": "comparator", "o": "outcome"}
    for label, phrase in zip(pieces[::2], pieces[1::2], strict=True):
        parts.add(roles[label[0].lower()], phrase)
    return True


def _read_sentence(text: str, kind: QuestionType, parts: _Parts) -> None:
    *context, text = [sentence for sentence in phrasing.SENTENCE_BREAK.split(text) if sentence.strip()] or [""]
    text = phrasing.PREAMBLE.sub("", text.strip(" ?.!"))
    for idiom, plain in phrasing.IDIOMS:
        text = idiom.sub(plain, text)
    if opening := phrasing.OPENING_POPULATION.match(text):
        parts.add("population", opening["population"])
        text = text[opening.end() :]
    if frame := phrasing.OUTCOME_FIRST.match(text):
        separators = [phrasing.VERSUS, *(phrasing.COMPARED_TO if frame["comparing"] else ())]
        for role, side in zip(_SIDES, _split_sides(frame["rest"], separators), strict=False):
            parts.add_with_tail(role, side, wary=True)
        parts.add_with_tail("outcome", frame["outcome"], wary=True)
    elif not (context and phrasing.POINTS_BACK.search(text)):
        _read_clause(_take_comparator(text, parts), kind, parts)
    # "Better than metoprolol for mortality in heart failure"
    head, joint, patients = (parts.get("population") or "").partition(" in ")
    if not parts.get("outcome") and phrasing.COMMON_OUTCOME.search(head) and (joint or not _names_patients(head)):
        del parts.phrases["population"]
        parts.add("outcome", head)
        parts.add("population", patients)
    # "Relapse of depression": the patients have the disease, and the outcome is what becomes of it.
    course = phrasing.COURSE_OF.match(parts.get("outcome") or "")
    if course and _names_disease(course["disease"]):
        parts.phrases["outcome"] = [course["outcome"]]
        parts.phrases.setdefault("population", []).insert(0, course["disease"])
    elif phrasing.RELIEVES.search(text) and _names_disease(parts.get("outcome") or "") and not context:
        parts.phrases.setdefault("population", parts.phrases["outcome"])
    for sentence in context:
        _read_context(sentence, kind, parts)
    if not parts.get("comparator") and phrasing.CHOICE.search(text):
        options = re.split(r",? or ", parts.get("intervention") or "", maxsplit=1)
        if len(options) == 2:
            parts.phrases["intervention"], parts.phrases["comparator"] = options[:1], options[1:]
    # "Early versus late tracheostomy"
    modifier, other = parts.get("intervention") or "", (parts.get("comparator") or "").split()
    if phrasing.SHARED_NOUN.match(modifier) and len(other) > len(modifier.split()):
        parts.phrases["intervention"] = [" ".join([modifier, *other[len(modifier.split()) :]])]


def _split_sides(text: str, separators: list[re.Pattern[str]]) -> list[str]:
    """The intervention and the comparator. A bracket is no place to cut."""
    for pattern in separators:
        for cut in pattern.finditer(text):
            if not _in_brackets(text, cut.start()):
                return [text[: cut.start()], text[cut.end() :]]
    return [text]


def _in_brackets(text: str, at: int) -> bool:
    return text.count("(", 0, at) > text.count(")", 0, at) and ")" in text[at:]


def _read_context(sentence: str, kind: QuestionType, parts: _Parts) -> None:
    """An earlier sentence ("My patient has gout.") fills what the question itself leaves open."""
    earlier = _Parts()
    if not parts.phrases:
        _read_sentence(sentence, kind, earlier)
    else:
        _read_keywords(sentence, earlier)
    for role, phrases in earlier.phrases.items():
        parts.phrases.setdefault(role, phrases)


def _take_comparator(text: str, parts: _Parts) -> str:
    if found := phrasing.COMPARE_WITH.match(text):
        text = f"{found['first']} versus {found['rest']}"
    if not (versus := phrasing.VERSUS.search(text)):
        return text
    end = phrasing.COMPARATOR_END.search(text, versus.end() + 1)
    stop = end.start() if end else len(text)
    parts.add("comparator", text[versus.end() : stop])
    return f"{text[: versus.start()].rstrip(', ')} {text[stop:].lstrip(', ')}".strip()


def _read_clause(text: str, kind: QuestionType, parts: _Parts) -> None:
    for frame in phrasing.FRAMES[kind if kind in ("diagnosis", "prognosis") else "treatment"]:
        if found := frame.match(text):
            groups = {name: words for name, words in found.groupdict().items() if words}
            if "harm" in groups:
                parts.add("outcome", "adverse events")
            for role in ("intervention", "outcome", "population"):
                if role in groups:
                    parts.add_with_tail(role, f" {groups[role]}")
            if "either" in groups:
                parts.add_with_tail(_role_of(groups["either"]), f" {groups['either']}")
            return
    if parts.phrases or phrasing.JOINT.search(text):
        parts.add_with_tail("intervention", f" {text}")
    else:
        _read_keywords(text, parts, keep_rest=True)


def _read_keywords(text: str, parts: _Parts, keep_rest: bool = False) -> None:
    """No grammar to go by ("aspirin stroke mortality"): the vocabulary says which words are what."""
    rest = text
    for concept in find_concepts(text):
        words = text[concept.start : concept.end]
        if concept.kind in ("drug", "procedure", "disease") and not phrasing.COMMON_OUTCOME.search(words):
            parts.add("population" if concept.kind == "disease" else "intervention", words)
            rest = rest.replace(words, " ", 1)
    if keep_rest:
        is_outcome = phrasing.COMMON_OUTCOME.search(rest) or {"population", "intervention"} <= parts.phrases.keys()
        parts.add(
            "outcome" if is_outcome else "population" if "intervention" in parts.phrases else "intervention", rest
        )


def _role_of(phrase: str) -> Role:
    """In "improves asthma" it is the population; in "improves cough in asthma", the outcome."""
    head, *tail = phrasing.JOINT.split(phrase, maxsplit=1)
    if phrasing.COMMON_OUTCOME.search(head) or (tail and _names_disease(tail[-1])) or not _names_disease(head):
        return "outcome"
    return "population"


def _names_patients(text: str) -> bool:
    return bool(phrasing.PEOPLE.search(text)) or _names_disease(text)


def _names_disease(text: str) -> bool:
    return any(concept.kind == "disease" for concept in find_concepts(text))
