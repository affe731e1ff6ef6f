"""Mark the words of a sentence that name the intervention, the comparator and the outcome."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

from acres_db.evidence.matching import Reading, Stems, stems
from acres_db.text.numbers import plain_signs
from acres_db.text.statistics import INTERVAL
from acres_db.text.tokens import words_of
from acres_db.vocabulary import comparator_kind

INTERVENTION, COMPARATOR, OUTCOME = "_I", "_C", "_O"
MINUS = "minus"

_LONGEST_SENTENCE = 2_000  # characters that are read
_CONTROL = stems("placebo control sham usual untreated saline vehicle")
_TESTED = stems("intervention experimental active study treatment test trial")
_GENERAL = stems(
    "treatment therapy mg daily day dose week month oral use using received kg ml once twice hour minute year time"
    " before postoperative preoperative administered administration given followed session both each all first"
    " arm condition"
)
_LACKING = frozenset(["no", "non", "not", "without"])
_NOT_GIVEN = re.compile(r"\b(?:no|non|without)[ -](?:an? |the )?\w+", re.IGNORECASE)
_DOSE_UNITS = frozenset(["mg", "g", "mcg", "μg", "µg", "microg", "iu", "u", "ml", "gy", "group"])
_GROUP_WORDS = frozenset(["group", "groups", "arm", "arms"])
_INTERVAL = re.compile(rf"(?=[89Cc]){INTERVAL}")
_NAMES_RATIO = re.compile(r"\b(?:ratios?|relative risks?|[HRO]Rs?)\b")
_BARE_RATIO = re.compile(
    r"(?P<value>\d\.\d+) ?[(\[,;] ?(?P<low>\d\.\d+) ?(?:-|to) ?(?P<high>\d+\.\d+)(?P<close>[)\]])?"
)
_NEGATIVE = re.compile(r"(?<=[\s(=])(?<![\d%+] )-(?=\d)")
_LABEL = re.compile(r"\b[Gg]roups? ([A-Z]|\d|I{1,3}|IV)\b")
_LABEL_WORD = re.compile(r"[a-z]|\d|i{1,3}|iv")


class Roles:
    """A word belongs to a group only if another group's name lacks it: "aspirin" is neither of two doses."""

    def __init__(self, reading: Reading, intervention: str, comparators: Sequence[str], outcome: str = "") -> None:
        self.reading = reading
        tested = reading.wording(_NOT_GIVEN.sub("", intervention))
        rivals = [reading.wording(_NOT_GIVEN.sub("", name)) for name in comparators]
        others = frozenset().union(*rivals)
        self.outcome_name, self.outcome = outcome, reading.wording(outcome)
        self.is_control = comparator_kind(intervention) != "active"
        self._against_control = not self.is_control and all(comparator_kind(name) != "active" for name in comparators)
        self._against_lack = self._against_control or any(map(_NOT_GIVEN.search, comparators))
        shared = tested.intersection(*rivals) if comparators else frozenset()
        self.intervention = (tested - shared - _GENERAL) or (tested - shared)
        self.comparator = (others - tested - _GENERAL) or (others - tested)
        # Only the comparator's name lacks the add-on in "aspirin plus clopidogrel" against "aspirin".
        self._lone = others & tested - _GENERAL if self.intervention and not self.comparator else frozenset()
        if self.is_control:
            self.intervention |= _CONTROL - others
        else:
            self.comparator |= (_CONTROL if self._against_control else stems("control")) - tested
        self._any_role = self.intervention | self.comparator | _TESTED
        self._labels = self._group_labels(intervention, " ".join(comparators))

    def _group_labels(self, intervention: str, comparator: str) -> dict[str, str]:
        """Which of the two "group A" and "group 2" are, from the question or from where the abstract defines them."""
        labels = {label.lower(): COMPARATOR for label in _LABEL.findall(comparator)}
        labels |= {label.lower(): INTERVENTION for label in _LABEL.findall(intervention)}
        text = self.reading.document.abstract
        for found in _LABEL.finditer(text) if "roup " in text else ():
            if found[1].lower() not in labels:
                before = re.split(r"[Gg]roup|[.;] ", text[max(0, found.start() - 70) : found.start()])[-1]
                after = re.split(r"[Gg]roup|[.;] ", text[found.end() : found.end() + 90])[0]
                named = stems(before if before.endswith("(") else after)
                if lead := len(named & self.intervention) - len(named & self.comparator):
                    labels[found[1].lower()] = INTERVENTION if lead > 0 else COMPARATOR
        return labels

    def mark(self, text: str) -> list[str]:
        """The sentence's words, with one mark in place of each run of words that has a role."""
        if long_form := self.reading.document.abbreviations.get("NS"):  # else it is read as "not significant"
            text = text if "signific" in long_form else re.sub(r"\bNS\b", lambda _: long_form, text)
        words = _words(text[:_LONGEST_SENTENCE])
        roles = [
            self._role(word, before, after)
            for before, word, after in zip(["", *words], words, [*words[1:], ""], strict=False)
        ]
        for at in self._outcome_places(words) if self.outcome else ():
            if not (roles[at] and _GROUP_WORDS.intersection(words[at + 1 : at + 2])):
                roles[at] = OUTCOME
        for at, word in enumerate(words):
            following = at + 1 + (words[at + 1 : at + 2] == ["-"])
            if word in _LACKING and roles[following : following + 1] == [INTERVENTION] and self._against_lack:
                roles[at] = roles[following] = COMPARATOR  # "the non-tourniquet group"
        if self._lone:
            for at, word in enumerate(words):
                if self._lone & self.reading.meanings(word) and INTERVENTION not in roles[max(0, at - 3) : at + 4]:
                    roles[at] = roles[at] or COMPARATOR
        marked = (role or word for role, word in zip(roles, words, strict=True) if role or word != "-")
        return [word for word, run in groupby(marked) for _ in ([0] if word[0] == "_" else run)]

    def _outcome_places(self, words: list[str]) -> list[int]:
        """Asked about HDL cholesterol, the "cholesterol" of "LDL cholesterol" is not the outcome."""
        held = {
            at: found
            for at, word in enumerate(words)
            if word[0].isalpha() and word not in _LACKING and (found := self.reading.meanings(word) & self.outcome)
        }
        near = {at: frozenset().union(*(held.get(other, ()) for other in range(at - 3, at + 4))) for at in held}
        weights = {at: self.reading.weight(found) for at, found in near.items()}
        least = 0.75 * max(weights.values(), default=0)
        return [at for at, weight in weights.items() if weight >= least]

    def _role(self, word: str, before: str, after: str) -> str | None:
        if before in _GROUP_WORDS and _LABEL_WORD.fullmatch(word) and word in self._labels:
            return self._labels[word]
        if not word[0].isalnum() or word in _LACKING or (word[0].isdigit() and not after.isalpha()):
            return None
        meanings: Stems = self.reading.meanings(word)
        if meanings.isdisjoint(self._any_role):
            return None
        lead = len(meanings & self.intervention) - len(meanings & self.comparator)
        if lead and not (word[0].isdigit() and after not in _DOSE_UNITS):
            return INTERVENTION if lead > 0 else COMPARATOR
        if after in _GROUP_WORDS and meanings & _TESTED:
            return COMPARATOR if self.is_control else INTERVENTION
        return None


@lru_cache(maxsize=2_000)
def _words(text: str) -> list[str]:
    plain = plain_signs(text)
    if "CI" in text or "onfidence" in text:
        plain = _INTERVAL.sub(_interval_word, plain)
    if _NAMES_RATIO.search(plain):
        plain = _BARE_RATIO.sub(_ratio_words, plain)
    return words_of(_NEGATIVE.sub(f"{MINUS} ", plain))


def _ratio_words(found: re.Match[str]) -> str:
    """A list of ratios names the measure and the interval once: "stroke, 1.41 (1.07-1.85); fracture, 0.66 (...)"."""
    value, low, high = (float(found[part]) for part in ("value", "low", "high"))
    if not low < value < high:
        return found[0]
    unopened = found["close"] if found["close"] and not re.search(r"[(\[]", found[0]) else ""
    return f"ratio {found['value']} {'ciholdsnull' if low < 1 < high else 'ciexcludesnull'} {unopened}"


def _interval_word(interval: re.Match[str]) -> str:
    """Whether the interval holds no effect. One that lies above zero and around 1 is taken to be a ratio's."""
    low, high = (float(interval[end].replace(" ", "").replace("∞", "inf")) for end in ("low", "high"))
    return (
        " ciholdsnull "
        if low <= 0 <= high or 0 < low <= 1 <= high and "%" not in interval[0][-3:]
        else " ciexcludesnull "
    )
