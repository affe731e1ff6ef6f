"""The table of drug classes, and the INN stems that place a drug which it does not list."""

from dataclasses import dataclass
from functools import cache, lru_cache

from acres_db.vocabulary.files import listed, read_table

_LONGEST_STEM = 11
_SHORTEST_DRUG = 6


@dataclass(frozen=True, slots=True)
class DrugClass:
    within: list[str]
    names: list[str]
    stems: list[str]
    members: list[str]


@cache
def class_table() -> dict[str, DrugClass]:
    return {
        name: DrugClass(*(listed(row.get(field, "")) for field in ("within", "names", "stems", "members")))
        for name, row in read_table("drug_classes.toml").items()
    }


@lru_cache(maxsize=50_000)
def classes_of(name: str) -> tuple[str, ...]:
    """The classes of a drug or of a class, given its normalised name: the narrowest first."""
    table, (members, stems) = class_table(), _indexes()
    found = [name] if name in table else list(members.get(name, ()))
    if not found and " " in name:  # "insulin glargine", "influenza vaccine"
        found = [drug_class for word in name.split() for drug_class in classes_of(word)]
    # An antibody keeps that class beside the one that lists it.
    if (not found or name.endswith("mab")) and len(name) >= _SHORTEST_DRUG and name.isalpha():
        endings = [f"-{name[-length:]}" for length in range(min(_LONGEST_STEM, len(name) - 1), 2, -1)]
        found += [stems[stem] for stem in (*endings, f"{name[:3]}-") if stem in stems][:1]
    for drug_class in found:
        found.extend(broader for broader in table[drug_class].within if broader not in found)
    return tuple(drug_class for drug_class in dict.fromkeys(found) if drug_class != "unclassified")


@cache
def _indexes() -> tuple[dict[str, list[str]], dict[str, str]]:
    members: dict[str, list[str]] = {}
    stems = {}
    for name, drug_class in class_table().items():
        for member in drug_class.members:
            members.setdefault(member, []).append(name)
        stems.update(dict.fromkeys(drug_class.stems, name))
    return members, stems
