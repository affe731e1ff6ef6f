"""Find the drugs, diseases, procedures and outcomes that a text names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from acres_db.vocabulary import mesh
from acres_db.vocabulary.classes import class_table, classes_of
from acres_db.vocabulary.files import listed, read_table
from acres_db.vocabulary.spelling import TOKEN, fold, key

_DISEASE_ENDING = re.compile(r"...(?:itis|emia|pathy|algia|plegia|penia|uria|rrhea|oma)$")
_PROCEDURE_ENDING = re.compile(r"..(?:ectomy|[os]tomy|plasty|scopy|therapy|pexy|rrhaphy|desis|centesis)$")


@dataclass(frozen=True, slots=True)
class Concept:
    name: str
    kind: str  # drug, substance, disease, procedure, test, device or outcome
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Term:
    name: str
    kind: str
    exact: bool  # False for MeSH entry terms, many of which are narrower than their descriptor


def find_concepts(text: str) -> list[Concept]:
    """Each longest match, from left to right. An entry term of MeSH is given the name of its descriptor."""
    tokens = list(TOKEN.finditer(text))
    words = [fold(token[0]) for token in tokens]
    concepts, at = [], 0
    while at < len(words):
        length, term = longest_term(words, at)
        if term:
            concepts.append(Concept(term.name, term.kind, tokens[at].start(), tokens[at + length - 1].end()))
        at += length
    return concepts


def longest_term(words: Sequence[str], at: int, *, exact: bool = False) -> tuple[int, Term | None]:
    """The term that starts at this word and the number of its words, or (1, None)."""
    best: tuple[int, Term | None] = (1, None)
    phrase = ""
    for end in range(at, len(words)):
        phrase = f"{phrase} {words[end]}" if phrase else words[end]
        term, goes_on = _step(phrase)
        if term and (term.exact or not exact):
            best = (end + 1 - at, term)
        if not goes_on:
            break
    return best


def synonyms(name: str) -> tuple[str, ...]:
    """Other terms to search for, narrower ones included, in the spelling of `normalise`."""
    term, _ = _step(key(name))
    if not term:
        return ()
    own = [phrase for phrase, other in _own_terms().items() if other.name == term.name]
    descriptor = mesh.look_up(key(term.name))
    entry_terms = [descriptor[0], *mesh.entry_terms(descriptor[0])] if descriptor else []
    same = [phrase for phrase in entry_terms if (other := _step(phrase)[0]) and other.name == term.name]
    return tuple(phrase for phrase in dict.fromkeys([key(term.name), *own, *same]) if phrase != key(name))


@lru_cache(maxsize=50_000)
def word_class(word: str) -> str | None:
    """Whether one word is a "drug", a "disease" or a "procedure"."""
    word = fold(word)
    if term := _step(word)[0]:
        return term.kind if term.kind in ("drug", "disease", "procedure") else None
    if _DISEASE_ENDING.search(word):
        return "disease"
    return "procedure" if _PROCEDURE_ENDING.search(word) else None


@lru_cache(maxsize=100_000)
def _step(phrase: str) -> tuple[Term | None, bool]:
    """The term that the phrase is, and whether a longer one starts with it."""
    return _look_up(phrase), phrase in _own_beginnings() or mesh.begins_term(phrase)


def _look_up(phrase: str) -> Term | None:
    if phrase in _own_terms():
        return _own_terms()[phrase]
    if " " not in phrase and classes_of(phrase) and phrase not in class_table():
        return Term(phrase, "drug", exact=True)
    if not (descriptor := mesh.look_up(phrase)):
        return None
    name, kind = descriptor
    # A single word that leads to a drug is a brand or another spelling.
    exact = phrase == name or (kind == "drug" and " " not in phrase and name not in class_table())
    own = _own_terms().get(name)
    return Term(own.name, own.kind, exact) if own else Term(name, kind, exact)


@cache
def _own_terms() -> dict[str, Term]:
    rows = [
        (name, kind, listed(others))
        for kind, table in read_table("synonyms.toml").items()
        for name, others in table.items()
    ]
    for name, drug_class in class_table().items():
        if name != "unclassified":
            rows.append((name, "drug", drug_class.names))
            rows.extend((member, "drug", []) for member in drug_class.members if not member.isalpha())
    return {key(phrase): Term(name, kind, exact=True) for name, kind, others in rows for phrase in (name, *others)}


@cache
def _own_beginnings() -> frozenset[str]:
    return frozenset(phrase[:at] for phrase in _own_terms() for at, letter in enumerate(phrase) if letter == " ")
