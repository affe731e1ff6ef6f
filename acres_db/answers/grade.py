"""The Strength of Recommendation Taxonomy (Ebell et al., American Family Physician, 2004), as rules with reasons."""

import re
from collections import Counter
from collections.abc import Sequence

from acres_db.answers.answer import Finding, Grade
from acres_db.answers.candidate import REVIEWS
from acres_db.article import Article

UNKNOWN_DESIGN = "article of unknown design"
_PLURALS = {
    "meta-analysis": "meta-analyses",
    "case series": "case series",
    "other": "other articles",
    UNKNOWN_DESIGN: "articles of unknown design",
}
_NO_STUDY = re.compile(r"Editorial|Comment|Letter|News|Interview|Erratum|Retraction|Concern|Patient Education")


def known_design(design: str, article: Article) -> str:
    """With no abstract, "other" means only that the title does not say, unless its type shows that it is no study."""
    is_unknown = (
        design == "other" and not article.abstract and not any(map(_NO_STUDY.search, article.publication_types))
    )
    return UNKNOWN_DESIGN if is_unknown else design


def sort_grade(studies: Sequence[Finding], agreeing: Sequence[Finding], consistent: bool) -> tuple[Grade, str]:
    """The grade of the studies, and why. `agreeing` are those that surely say what the recommendation says."""
    if all(study.level == 3 for study in studies):
        if any(study.design == UNKNOWN_DESIGN for study in studies):  # as in Sarker (2014), it takes facts to leave B
            return "B", "by default; an article of unknown design may be of any level, so read it first"
        return "C", "level 3 evidence alone (disease-oriented outcomes, opinion or case series)"
    if not consistent:
        return "B", "the findings are inconsistent"
    good = [study for study in agreeing if study.level == 1]
    if len(good) >= 2 or any(study.design in REVIEWS for study in good):
        names = ", ".join(study.label for study in good[:5]) + (", and others" if len(good) > 5 else "")
        return "A", f"consistent level 1 evidence ({names})"
    if good:
        return "B", f"only one level 1 study ({good[0].label}); A needs two, or a good systematic review"
    if any(study.level == 1 for study in studies):
        return "B", "no level 1 study clearly shows this"
    return "B", "patient-oriented evidence of limited quality (level 2)"


def describe_studies(studies: Sequence[Finding], adjective: str = "") -> str:
    """Such as "2 randomized trials, 6,638 patients; 1 meta-analysis". Reviews add none: they cover the trials."""
    parts = []
    for design, count in Counter(study.design for study in studies).items():
        sizes = [study.size for study in studies if study.design == design]
        part = f"{count} {adjective if count > 1 else ''}{design_name(design, count)}"
        if any(sizes) and design not in (*REVIEWS, "review", "guideline"):
            part += f", {'' if all(sizes) else 'at least '}{sum(sizes):,} patients"
        parts.append(part)
    return "; ".join(parts)


def design_name(design: str, count: int) -> str:
    if count == 1:
        return "other article" if design == "other" else design
    return _PLURALS.get(design) or design.replace("study", "studie") + "s"
