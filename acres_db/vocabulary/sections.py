"""The category of a section heading, from NLM's map of structured abstract labels (2013)."""

import re
from functools import cache, lru_cache

from acres_db.vocabulary.files import read_lines

_BY_WORD = {
    "CONCLUSIONS": re.compile(r"CONCLU|INTERPRETATION|IMPLICATION|DISCUSSION"),
    "RESULTS": re.compile(r"RESULT|FINDING"),
    "METHODS": re.compile(r"METHOD|DESIGN|SETTING|PARTICIPANT|PATIENT|INTERVENTION|MEASURE"),
    "OBJECTIVE": re.compile(r"OBJECTIVE|PURPOSE|\bAIM"),
    "BACKGROUND": re.compile(r"BACKGROUND|INTRODUCTION|REGISTRATION|FUNDING"),
}


@lru_cache(maxsize=5_000)
def section_category(label: str | None) -> str | None:
    """BACKGROUND, OBJECTIVE, METHODS, RESULTS or CONCLUSIONS. A label that NLM does not list is judged by its words."""
    label = (label or "").upper().strip(" :.")
    return _categories().get(label) or next((name for name, word in _BY_WORD.items() if word.search(label)), None)


@cache
def _categories() -> dict[str, str]:
    return dict(line.split("\t") for line in read_lines("section_labels.tsv.gz"))
