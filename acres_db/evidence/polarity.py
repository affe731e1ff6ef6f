"""Whether an abstract's conclusion is positive for one of its groups (after Sarker 2014).

"A was more effective than B" is positive for A only, so the groups' names are masked and their order counts.
"""

import math
import re
from collections.abc import Sequence
from functools import lru_cache

from acres_db.evidence.cue_words import kind_of
from acres_db.evidence.linear import Features, load_model, ngrams
from acres_db.evidence.matching import read, stems
from acres_db.evidence.roles import COMPARATOR, INTERVENTION, Roles
from acres_db.probabilities import chance_of
from acres_db.text.document import Document
from acres_db.text.sentences import Sentence
from acres_db.trials.report import Role
from acres_db.vocabulary import comparator_kind, outcome_polarity, section_category, word_class

_MOST_SENTENCES = 3
_HOUSEKEEPING = re.compile(r"(?i)regist(?:ration|ered)|\bfund(?:ed|ing)|clinicaltrials|NCT\d|ISRCTN|copyright|©")
_FIGURES = re.compile(r"\b[Pp] ?[<=>]|\d ?%.*\d ?%")
_OUTLOOK = re.compile(r"(?i)\b(?:further|future|larger|needed|warranted|however)\b")


def recommends(
    document: Document, intervention: str, other_groups: Sequence[str] = (), role: Role | None = None
) -> float:
    """The probability that the conclusion says that the intervention works, is better or is recommended."""
    if not document.sentences:
        return 0.0
    bag, values = polarity_features(document, intervention, tuple(other_groups))
    any_group, this_group = load_model("polarity").score(bag, values | {f"role {role}": 1.0})
    return chance_of(any_group) * chance_of(this_group)


@lru_cache(maxsize=64)  # rival treatments are each judged from both sides
def polarity_features(document: Document, intervention: str, other_groups: tuple[str, ...]) -> Features:
    roles = Roles(read(document), intervention, other_groups)
    closing = conclusion(document)
    bag: list[str] = []
    values: dict[str, float] = {}
    for place, sentence in enumerate(closing):
        words = _with_negation([_masked(word) for word in roles.mark(sentence.text)])
        cues = ["^", *(cue for word in words if (cue := word if word[0] == "_" else kind_of(word.lstrip("!"))))]
        grams = ngrams(["^", *words])
        bag += grams
        if place == 0:
            bag += [f"first {gram}" for gram in grams]
            values |= {f"main {word}": 0.15 for word in words}
        triples = map(" ".join, zip(cues, cues[1:], cues[2:], strict=False))
        values |= {f"cues {min(place, 1)} {gram}": 0.2 if place == 0 else 0.1 for gram in [*ngrams(cues), *triples]}
        values |= _changes(words)
        values[f"order {min(place, 1)} {_order(words)}"] = 0.3
    title = roles.mark(document.title)
    values[f"title {_order(title)}"] = 0.3
    values |= {f"title {gram}": 0.1 for gram in ngrams(["^", *title]) if "_" in gram or kind_of(gram)}
    values |= {f"name {stem}": 0.2 for stem in stems(intervention)}
    values |= {f"other name {stem}": 0.1 for stem in stems(" ".join(other_groups))}
    values[f"kind {comparator_kind(intervention)}"] = 0.5
    values |= {f"against {comparator_kind(group)}": 0.3 for group in other_groups}
    values[f"groups {min(len(other_groups), 3)}"] = 0.3
    earlier = [sentence for sentence in document.sentences if sentence.start < min(s.start for s in closing)]
    return bag, values | _findings(roles, earlier[-4:]) | _prominence(roles)


@lru_cache(maxsize=64)
def conclusion(document: Document) -> list[Sentence]:
    """The concluding sentences, with the one that is likeliest to be the main conclusion first."""
    sentences = [s for s in document.sentences if not _HOUSEKEEPING.search(f"{s.heading} {s.text}")]
    sentences = sentences or list(document.sentences)
    if headed := [sentence for sentence in sentences if section_category(sentence.heading) == "CONCLUSIONS"]:
        return headed[:_MOST_SENTENCES]
    closing = sentences[-_MOST_SENTENCES:]
    for at, sentence in enumerate(closing):
        if "conclu" in sentence.text.lower():
            return closing[at:]
    worded = [sentence for sentence in closing[-2:] if not _FIGURES.search(sentence.text)] or closing[-1:]
    return worded if _OUTLOOK.search(worded[-1].text) else worded[::-1]


def _with_negation(words: list[str]) -> list[str]:
    """A "!" on each word from a negation to the end of its clause."""
    marked, denied = [], False
    for word in words:
        denied = denied and word not in (",", ";", ".", "but", "and")
        marked.append(f"!{word}" if denied and word[0] != "_" else word)
        denied = denied or kind_of(word) == "not"
    return marked


def _prominence(roles: Roles) -> dict[str, float]:
    """The group that a trial tests is named first and most often, and the other follows "than" or "versus"."""
    reading = roles.reading
    named = [(bool(stems & roles.intervention), bool(stems & roles.comparator)) for stems in reading.sentences]
    alone = [tested - other for tested, other in named if tested != other]
    against = 0
    for words in reading.words:
        for at, word in enumerate(words):
            if word in ("than", "versus", "compared", "to", "or"):
                following = frozenset().union(*map(reading.meanings, words[at + 1 : at + 4]))
                side = bool(following & roles.intervention) - bool(following & roles.comparator)
                against += side * (word != "to" or words[at - 1] in ("superior", "inferior", "noninferior", "similar"))
    return {
        "alone": math.tanh(sum(alone) / 3) / 2,
        "alone first": sum(alone[:1]) / 3,
        "follows than": math.tanh(against / 3) / 2,
    }


def _masked(word: str) -> str:
    return "0" if word[0].isdigit() else word if word[0] in "_<" else word_class(word) or word


def _order(words: list[str]) -> str:
    return "".join(dict.fromkeys(word for word in words if word in (INTERVENTION, COMPARATOR)))


def _changes(words: list[str]) -> dict[str, float]:
    """More or less, of something good or bad: "reduced mortality" is less of a bad thing."""
    values = {}
    for at, word in enumerate(words):
        if (kind := kind_of(word.lstrip("!"))) in ("up", "down", "better", "worse"):
            denied = word[0] == "!"
            thing = outcome_polarity(" ".join(words[at + 1 : at + 6]))
            values[f"change {denied} {kind} {thing}"] = values[f"change {denied} {kind} {_order(words)[:2]}"] = 0.25
    return values


def _findings(roles: Roles, sentences: list[Sentence]) -> dict[str, float]:
    values: dict[str, float] = {}
    for sentence in sentences:
        words = roles.mark(sentence.text)
        for name in {*filter(None, map(kind_of, words)), _order(words)}:
            values[f"results {name}"] = values.get(f"results {name}", 0) + 0.1
    return values
