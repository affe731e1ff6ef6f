"""Names and classes for conditions, treatments and outcomes. Uses MeSH 2024, courtesy of the U.S. NLM."""

from acres_db.vocabulary.comparators import comparator_kind
from acres_db.vocabulary.concepts import Concept, find_concepts, synonyms, word_class
from acres_db.vocabulary.drugs import class_members, drug_classes, treatment_agents
from acres_db.vocabulary.names import normalise
from acres_db.vocabulary.outcomes import is_patient_oriented, outcome_polarity
from acres_db.vocabulary.sections import section_category

__all__ = [
    "Concept",
    "class_members",
    "comparator_kind",
    "drug_classes",
    "find_concepts",
    "is_patient_oriented",
    "normalise",
    "outcome_polarity",
    "section_category",
    "synonyms",
    "treatment_agents",
    "word_class",
]
