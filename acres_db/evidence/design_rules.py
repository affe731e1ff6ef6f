"""What a record's publication types, MeSH headings and title say about its design.

The order of each table matters, because reviews mention trials (Sarker 2014).
"""

import re
from collections.abc import Collection
from typing import Literal

from acres_db.article import Article

Design = Literal[
    "meta-analysis",
    "systematic review",
    "review",
    "guideline",
    "protocol",
    "randomized trial",
    "non-randomized trial",
    "cohort study",
    "case-control study",
    "cross-sectional study",
    "case series",
    "animal or laboratory study",
    "other",
]

_TYPES: dict[Design, set[str]] = {
    "other": {"Published Erratum", "Retraction of Publication", "Retraction Notice", "Expression of Concern"},
    "protocol": {"Clinical Trial Protocol", "Trial registry record"},
    "meta-analysis": {"Meta-Analysis", "Network Meta-Analysis"},
    "systematic review": {"Systematic Review"},
    "guideline": {"Guideline", "Practice Guideline"},
    "animal or laboratory study": {"Randomized Controlled Trial, Veterinary", "Clinical Trial, Veterinary"},
    "randomized trial": {"Randomized Controlled Trial", "Equivalence Trial"},
    "case series": {"Case Reports"},
    "review": {"Review", "Scoping Review", "Consensus Development Conference", "Consensus Statement"},
}
_HEADINGS: dict[Design, set[str]] = {
    "case-control study": {"Case-Control Studies"},
    "cohort study": {
        "Cohort Studies",
        "Prospective Studies",
        "Retrospective Studies",
        "Longitudinal Studies",
        "Follow-Up Studies",
    },
    "cross-sectional study": {"Cross-Sectional Studies"},
}
_TITLES: dict[Design, str] = {
    "other": r"^\W*(?:correction|erratum|corrigendum|retraction(?: notice| note)?|expression of concern)"
    r"(?::| to\b| for\b)"
    r"|^\W*(?:comment(?:ary)? on|reply to|response to letter|letter to the editor|re:)",
    "protocol": r"(?:study|trial|review|research) protocol\b|\bprotocol (?:for|of) (?:an?|the) .*(?:trial|study|review)"
    r"|: (?:an? )?protocol\b|^protocol for .*(?:trial|study)|rationale,? (?:and |& )?(?:study |trial )?(?:design"
    r"|methods)(?!.*results)"
    r"|design,? (?:and |& )?(?:rationale|methods|baseline)(?!.*results)|statistical analysis plan"
    r"|(?:^|: )baseline (?:[\w,]+ ){0,3}(?:characteristics|data) (?:of|in|from) .*(?:trial|study)",
    "meta-analysis": r"meta[- ‐]?analy[st]",
    "systematic review": r"systemic review|systematic(?: \w+){0,2} (?:review|overview)|cochrane review|umbrella review",
    "guideline": r"(?:^|: )(?:an? |the )?(?:\d{4} )?(?:[\w/-]+ ){0,4}guidelines? (?:for|on|from|update)\b(?!.*trial)"
    r"|recommendation statement",
    "review": r"(?:narrative|scoping|literature|critical) review\b|[:.] (?:a|an updated) review\b|consensus statement",
}
_TITLE_PATTERNS = {design: re.compile(pattern) for design, pattern in _TITLES.items()}
_OBSERVATIONAL_TITLES: dict[Design, re.Pattern[str]] = {
    "case series": re.compile(r"case (?:report|series)|\ba case of\b|report of (?:a|\w+) cases?"),
    "case-control study": re.compile(r"case[- –]control"),
    "cross-sectional study": re.compile(r"cross[- ]sectional"),
    "non-randomized trial": re.compile(r"(?:non|quasi)[- ‐]?(?:random|experiment)|single[- ]arm"),
    "cohort study": re.compile(r"cohort (?:study|analysis)|(?:pro|retro)spective (?:\w+ )?cohort|observational study"),
}
_RANDOMIZED = re.compile(r"(?<!non)(?<!non[- ‐])(?<!quasi[- ‐])(?<!mendelian )randomi[sz]|\brct\b")


def design_from_types(publication_types: Collection[str]) -> Design | None:
    return next((design for design, types in _TYPES.items() if not types.isdisjoint(publication_types)), None)


def is_cochrane_review(article: Article) -> bool:
    """NLM typed these only as reviews until 2019. The journal also publishes their protocols."""
    return "cochrane database" in (article.journal or "").lower() and "protocol for a" not in article.abstract[:200]


def design_from_mesh(mesh: Collection[str], publication_types: Collection[str]) -> Design | None:
    """Trials carry the headings of cohort studies too, so this names a design only for a record that is no trial."""
    if "Animals" in mesh and "Humans" not in mesh:
        return "animal or laboratory study"
    if any(kind.startswith(("Clinical Trial", "Controlled Clinical Trial")) for kind in publication_types):
        return "non-randomized trial"
    return next((design for design, headings in _HEADINGS.items() if not headings.isdisjoint(mesh)), None)


def design_from_title(title: str) -> Design | None:
    title = title.lower()
    observational = None
    if not title_says_randomized(title):
        observational = next((name for name, pattern in _OBSERVATIONAL_TITLES.items() if pattern.search(title)), None)
    stated = next((design for design, pattern in _TITLE_PATTERNS.items() if pattern.search(title)), None)
    # "A case report and literature review" is a case report.
    return observational if stated is None or (stated, observational) == ("review", "case series") else stated


def title_says_randomized(title: str) -> bool:
    return _RANDOMIZED.search(title.lower()) is not None
