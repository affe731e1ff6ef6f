"""One name for the many ways of writing a condition, treatment or outcome.

Only exact synonyms merge. Doses, routes, qualifiers and the parts of a composite all stay in the name.
"""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Literal

from acres_db.text.abbreviations import find_abbreviations
from acres_db.vocabulary.concepts import longest_term
from acres_db.vocabulary.spelling import key

Kind = Literal["condition", "treatment", "outcome"]

_PEOPLE = r"(?:patient|participant|subject|people|those)"
_FILLER = {
    "condition": re.compile(rf"^(?:the |an? |{_PEOPLE} (?:with|who had|having|suffering from) )+| {_PEOPLE}$"),
    "treatment": re.compile(
        rf"^(?:the |an? (?!\S$)|(?:treatment|therapy|treated) with |{_PEOPLE} (?:receiving|given|treated with) )+"
        rf"|(?: (?:group|arm|treated|recipient|{_PEOPLE}))+$"
    ),
    "outcome": re.compile(
        r"^(?:the |an? |(?:cumulative |overall )?(?:incidence|rate|risk|occurrence|frequency|number|development)"
        rf"(?: rate)? (?:of|for) |(?:proportion|percentage) of |{_PEOPLE} (?:with|who had|experiencing) "
        r"|composite (?:end ?point |outcome )?of )+"
        r"|(?<!heart)(?<!pulse)(?<!respiratory)(?<!filtration)(?<!flow)(?<!metabolic)(?<!sedimentation)"
        r" (?:rate|incidence)$"
    ),
}
_ASIDE = re.compile(r"\s*[(\[](?:[nN] ?= ?[\d,]+|([^\s()\[\]]+))[)\]]")
_SHORT_FORM = re.compile(r"[^\W_](?:[\w+&-]*\w)?")
_LEADING_DOSE = re.compile(r"^([\d.]+ (?:mg|g|mcg|iu)(?: / \w+)*) (?:of )?(.+)")
_AFTER_DRUG = re.compile(r" (?:therapy|treatment)$")
_PARTS = re.compile(r",? (?:or|and/or) |, (?:and )?|(?<=[a-z]{3})/(?=[a-z]{2})", re.IGNORECASE)
_ADJECTIVES = {
    "anemic": "anemia",
    "asthmatic": "asthma",
    "cirrhotic": "cirrhosis",
    "diabetic": "diabetes",
    "epileptic": "epilepsy",
    "hypercholesterolemic": "hypercholesterolemia",
    "hypertensive": "hypertension",
    "infected": "infection",
    "obese": "obesity",
    "osteoporotic": "osteoporosis",
    "pregnant": "pregnancy",
    "schizophrenic": "schizophrenia",
}
_TIDY = [(" / ", "/"), (" %", "%"), (" free ", "-free "), (" related ", "-related "), (" term ", "-term ")]


def normalise(text: str, kind: Kind, abbreviations: Mapping[str, str] | None = None) -> str:
    """A lower-case name, fit to show: "Deaths from any cause" gives "mortality"."""
    if "(" in text or "[" in text:
        # A size or a short form says nothing more, but "(FOLFOX)" after "chemotherapy" does.
        defined = {None, *find_abbreviations(text)}
        text = _ASIDE.sub(lambda aside: "" if aside[1] in defined else aside[0], text) or text
    if abbreviations:
        text = _SHORT_FORM.sub(lambda short: _spell_out(short[0], abbreviations), text)
    return _normalise(text, kind)


def _spell_out(short: str, abbreviations: Mapping[str, str]) -> str:
    for form in (short, short.removesuffix("s"), f"{short}s"):
        if form in abbreviations:
            return abbreviations[form]
    return "-".join(abbreviations.get(part, part) for part in short.split("-"))


@lru_cache(maxsize=20_000)
def _normalise(text: str, kind: Kind) -> str:
    if _is_term(key(text)):
        return _name(text, kind)
    parts = _PARTS.split(text)
    if kind == "outcome" and len(parts) > 1:
        names = [_name(part, kind) for part in parts]
        # Parts can be put in order only if none borrows its noun from the next, as "fatal" does in "fatal or minor MI".
        if all(map(_stands_alone, names)):
            return " or ".join(sorted(set(names)))
    return ", ".join(name for part in text.split(", ") if (name := _name(part, kind))) or text.strip().lower()


def _name(text: str, kind: Kind) -> str:
    phrase = key(text)
    if not _is_term(phrase):
        phrase = _FILLER[kind].sub("", phrase) or phrase
    if kind == "condition":
        start, space, last = phrase.rpartition(" ")
        phrase = start + space + _ADJECTIVES.get(last, last)
    if kind == "treatment":
        phrase = _LEADING_DOSE.sub(r"\2 \1", phrase)
        if not _is_term(phrase) and _is_term(drug := _AFTER_DRUG.sub("", phrase), "drug"):
            phrase = drug
    name = " ".join(_preferred(phrase.split(), kind))
    for loose, tidy in _TIDY:
        name = name.replace(loose, tidy)
    return name


def _preferred(phrase: list[str], kind: Kind) -> list[str]:
    names, at = [], 0
    while at < len(phrase):
        length, term = longest_term(phrase, at, exact=True)
        # As a treatment, "MI" is motivational interviewing and "OS" an oral solution.
        fits = term and (kind != "treatment" or term.kind not in ("disease", "outcome"))
        if not (term and fits):
            names.extend(phrase[at : at + length])
        elif names[-1:] != [term.name]:  # "glycated hemoglobin (HbA1c)"
            names.append(term.name)
        at += length
    return names


def _is_term(phrase: str, kind: str | None = None) -> bool:
    split = phrase.split()
    length, term = longest_term(split, 0, exact=True)
    return term is not None and length == len(split) and kind in (None, term.kind)


def _stands_alone(name: str) -> bool:
    """Whether the part is a whole term with no qualifier that could reach over to the other parts."""
    return _is_term(key(name).removeprefix("nonfatal "))
