"""The drugs that a treatment is made of, and their classes."""

import re
from collections.abc import Sequence
from functools import lru_cache

from acres_db.vocabulary.classes import class_table, classes_of
from acres_db.vocabulary.concepts import longest_term
from acres_db.vocabulary.files import listed
from acres_db.vocabulary.mesh import drug_names
from acres_db.vocabulary.spelling import words

_NOT_GIVEN = re.compile(
    r"\b(?:no|non|without|(?:placebo|dummy) (?:for|of|to|matching|matched to)|instead of)[ -][\w-]+"
    r"|\b[\w-]+[ -](?:free|sparing|withdrawal|discontinuation|matching placebo|matched placebo)\b"
    r"|\b(?!plus\b|and\b|with\b|or\b|then\b)[a-z]{4,}[ -]placebo\b",
    re.IGNORECASE,
)
_SALTS = frozenset(
    listed(
        "acetate, acetonide, besylate, bromide, calcium, carbonate, chloride, citrate, fumarate, furoate, gluconate, "
        "hydrochloride, magnesium, maleate, medoxomil, mesylate, nitrate, phosphate, potassium, propionate, sodium, "
        "succinate, sulfate, tartrate, valerate, xinafoate"
    )
)
_CODE_NAME = re.compile(r"\b[A-Z]{2,5}[- ]?\d{3,}\b")


@lru_cache(maxsize=20_000)
def treatment_agents(text: str) -> tuple[str, ...]:
    """The drugs that are given, without dose, route or salt. A class counts only where no drug of it is named."""
    phrase = words(_NOT_GIVEN.sub(",", text))
    agents: list[str] = []
    at, end_of_drug = 0, -1
    while at < len(phrase):
        length, term = longest_term(phrase, at)
        if term and term.kind == "drug" and not (at == end_of_drug and term.name in _SALTS):
            agents.extend(_ingredients(term.name))
            end_of_drug = at + length
        at += length
    implied = {drug_class for agent in agents for drug_class in classes_of(agent) if drug_class != agent}
    return tuple(agent for agent in dict.fromkeys(agents) if agent not in implied)


def drug_classes(text: str, mesh: Sequence[str] = ()) -> tuple[str, ...]:
    """The classes of each drug in a treatment, the narrowest first. `mesh` is the record's MeSH headings."""
    agents = treatment_agents(text)
    classes = tuple(dict.fromkeys(drug_class for agent in agents for drug_class in classes_of(agent)))
    return classes or (_class_from_headings(mesh) if _CODE_NAME.search(_NOT_GIVEN.sub(",", text)) else ())


def class_members(class_name: str) -> tuple[str, ...]:
    """The drugs of a class that the table or MeSH names. Its stems match others too."""
    listed = [member for drug_class in class_table().values() for member in drug_class.members]
    drugs = {drug for drug in (*listed, *drug_names()) if drug not in class_table()}
    return tuple(sorted(drug for drug in drugs if class_name in classes_of(drug)))


def _ingredients(name: str) -> list[str]:
    if name in class_table():
        return [name]
    drug, _, rest = name.partition(" ")
    return [drug] if rest in _SALTS and classes_of(drug) else name.split("/")


def _class_from_headings(mesh: Sequence[str]) -> tuple[str, ...]:
    """The class of a drug that has only a code name: the one class heading that no drug heading accounts for."""
    headings = {agent for heading in mesh for agent in treatment_agents(" ".join(reversed(heading.split(", "))))}
    implied = {drug_class for heading in headings for drug_class in classes_of(heading) if drug_class != heading}
    left = [heading for heading in headings - implied if heading in class_table()]
    return classes_of(left[0]) if len(left) == 1 else ()
