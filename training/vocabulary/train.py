"""Build the compact forms of MeSH and of NLM's section labels."""

import csv
import gzip
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from acres_db.vocabulary.files import listed
from acres_db.vocabulary.spelling import TOKEN, key, respell, singular
from training.data import DATA, MODELS, read_jsonl

# The first branch that holds one of a descriptor's tree numbers gives its kind. Other branches are left out.
KINDS = {
    "disease": ("C", "F03", "F01.145.126.350", "F01.470.132"),
    "procedure": ("E02", "E03", "E04", "E06", "F04.754", "G11.427.410.698.277", "G07.203.650.240"),
    "test": ("E01",),
    "device": ("E07",),
    "drug": ("D01", "D02", "D03", "D04", "D06", "D20.215", "D27.505"),
    "substance": ("D",),
}
# Headings that would match most abstracts and say nothing about any.
TOO_GENERAL = frozenset(
    listed(
        "disease, syndrome, therapeutic, diagnosis, placebo, solution, tablet, capsule, water, lead, element, ion, "
        "gas, acid, salt, powder, gel, dosage form, pharmaceutical preparation, equipment and supply, sign and "
        "symptom, prognosis, strain, screening, metal, mineral, hormone, amide, tea, alcohol, treatment outcome, "
        "patient care, drug therapy, drug combination, ointment, suspension, emulsion, aerosol"
    )
)
DISEASE_ROOT = re.compile(r"(?:Diseases|Disorders|Infections|Neoplasms|Injuries)$")
LONGEST_TERM = 6
SHORTEST_WORD_TERM = 4


def main() -> None:
    with gzip.open(DATA / "vocabulary/mesh/mesh2024_descriptors.tsv.gz", "rt", encoding="utf-8") as file:
        descriptors = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    common = _lower_case_words()
    _write("not_plurals.txt.gz", _not_plurals(descriptors, common))
    _write("mesh.tsv.gz", _mesh_lines(descriptors, common))
    labels = (DATA / "vocabulary/section-labels/Structured-Abstracts-Labels-110613.txt").read_text(encoding="utf-8")
    _write("section_labels.tsv.gz", ("\t".join(line.split("|")[:2]) for line in labels.splitlines() if line))


def _lower_case_words() -> Counter[str]:
    """The number of training abstracts in which each word stands in lower case."""
    texts = (" ".join(part["text"] for part in record["sections"]) for record in read_jsonl("trials/train.jsonl.gz"))
    return Counter(word for text in texts for word in set(re.findall(r"\b[a-z]+\b", text)))


def _not_plurals(descriptors: list[dict[str, str]], common: Counter[str]) -> list[str]:
    """Words such as "diabetes". MeSH lists the singular of its plurals, so these are the ones that have none."""
    tokens = {token for row in descriptors for token in TOKEN.findall(f"{row['name']} {row['synonyms']}")}
    known = {respell(token) for token in tokens}
    return [word for word in known if singular(word) not in known and singular(word) not in common]


def _mesh_lines(descriptors: list[dict[str, str]], common: Counter[str]) -> Iterator[str]:
    entries: dict[str, tuple[str, str]] = {}
    for row in descriptors:
        # The roots of the tree, such as "Infections", come without a number.
        trees = (row["tree_numbers"] or ("C" if DISEASE_ROOT.search(row["name"]) else "")).split("|")
        kind = next((kind for kind, roots in KINDS.items() if any(tree.startswith(roots) for tree in trees)), None)
        terms = [term for term in row["synonyms"].split("|") if term and not re.search(r"[,()]", term)]
        name = _name(row["name"], terms)
        if kind is None or name in TOO_GENERAL or "drug combination" in name:
            continue
        entries[name] = (name, kind)
        if "," in row["name"]:
            entries.setdefault(key(row["name"]), (name, kind))
        for term in [row["name"], *terms]:
            if _is_safe(term, kind, common):
                entries.setdefault(key(term), (name, kind))
    for phrase, (name, kind) in entries.items():
        if phrase.count(" ") < (LONGEST_TERM if kind != "substance" else 3):
            yield f"{phrase}\t{'' if name == phrase else name}\t{kind}"


def _name(heading: str, terms: list[str]) -> str:
    """The heading in natural order, with "cancer" for "neoplasms" where MeSH has that term too."""
    name = key(" ".join(reversed(heading.split(", "))))
    keys = [key(term) for term in terms]
    if "," in heading and name not in keys:
        name = next((other for other in keys if sorted(other.split()) == sorted(name.split())), name)
    cancer = name.replace("neoplasm", "cancer")
    return cancer if cancer in keys else name


def _is_safe(term: str, kind: str, common: Counter[str]) -> bool:
    """Short acronyms are ambiguous, and many brands ("Today", "Balance") are everyday words."""
    phrase = key(term)
    if " " in phrase or phrase in TOO_GENERAL:
        return phrase not in TOO_GENERAL
    if len(phrase) < SHORTEST_WORD_TERM or (term.isupper() and len(term) <= 5 and term.isalpha()):
        return False
    return kind not in ("drug", "substance", "device") or not (common[phrase] or common[term.lower()])


def _write(name: str, lines: Iterable[str]) -> None:
    (MODELS / name).write_bytes(gzip.compress("\n".join(sorted(lines)).encode(), mtime=0))


if __name__ == "__main__":
    main()
