"""The normalised names and search keys that are stored beside an abstract's own words."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from acres_db.etl.rows import Row
from acres_db.vocabulary import comparator_kind, drug_classes, find_concepts, normalise, synonyms, treatment_agents
from acres_db.vocabulary.names import Kind

_PUNCTUATION = str.maketrans("-/,;()", "      ", "'")
_TYPOGRAPHY = str.maketrans("‐‑–[]:|", "---    ", "’")


def search_key(text: str) -> str:
    """What the SQL macro of this name makes of a user's words."""
    return f" {' '.join(text.lower().translate(_PUNCTUATION).split())} ".replace("s ", " ")


def search_terms(phrases: Iterable[str]) -> str:
    """One string in which the key of any run of words from any of the phrases can be found."""
    return "|".join(dict.fromkeys(search_key(phrase.translate(_TYPOGRAPHY)) for phrase in phrases))


def names(words: str, kind: Kind, abbreviations: Mapping[str, str] | None = None) -> Row:
    name = normalise(words, kind, abbreviations)
    return {"words": words, "name": name, "terms": search_terms([words, name, *concepts_in(name)])}


def group_names(words: str, abbreviations: Mapping[str, str] | None = None, mesh: Sequence[str] = ()) -> Row:
    row = names(words, "treatment", abbreviations)
    classes = drug_classes(row["name"], mesh) or drug_classes(words, mesh)
    return row | {
        "agents": " + ".join(sorted(treatment_agents(row["name"]))) or row["name"],
        "drug_classes": classes,
        "kind": comparator_kind(words),
        "terms": "|".join(filter(None, [row["terms"], search_terms(classes)])),
    }


def comparison_names(outcome: str, treatment: str, comparator: str) -> Row:
    """The name columns of `comparisons` for a row that a reviewer has written."""
    wanted = (
        ("outcome", names(outcome, "outcome"), ("name", "terms")),
        ("treatment", group_names(treatment), ("name", "terms", "agents")),
        ("comparator", group_names(comparator), ("name", "terms", "kind")),
    )
    return {f"{prefix}_{column}": row[column] for prefix, row, columns in wanted for column in columns}


@lru_cache(maxsize=20_000)
def concepts_in(name: str) -> tuple[str, ...]:
    return tuple(concept.name for concept in find_concepts(name))


def synonym_rows(concepts: Iterable[str]) -> list[Row]:
    pairs = {(search_key(other), search_key(name)) for name in concepts for other in synonyms(name)}
    return [{"synonym": synonym, "name": name} for synonym, name in sorted(pairs) if synonym != name]
