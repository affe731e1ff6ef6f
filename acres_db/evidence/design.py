"""A record's study design: from its publication types, then its title, then a model of its text."""

import math
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, cast

from acres_db.evidence.acronym import find_acronym
from acres_db.evidence.design_cues import design_features, design_from_cues, is_systematic
from acres_db.evidence.design_flags import Blinding, Flags
from acres_db.evidence.design_rules import (
    Design,
    design_from_mesh,
    design_from_title,
    design_from_types,
    is_cochrane_review,
)
from acres_db.evidence.linear import LinearModel, load_model
from acres_db.probabilities import chance_of
from acres_db.text.document import Document

Basis = Literal["publication type", "MeSH", "title", "text"]

REVIEWS = ("meta-analysis", "systematic review", "review", "guideline")
_SYSTEMATIC = REVIEWS[:2]


class _Stated(NamedTuple):
    by_type: Design | None
    by_title: Design | None
    by_mesh: Design | None


@dataclass(frozen=True, slots=True)
class StudyDesign:
    design: Design
    basis: Basis
    trial_probability: float  # that the record reports a comparison of randomized arms
    cluster: bool = False
    crossover: bool = False
    noninferiority: bool = False
    secondary: bool = False  # a subgroup, post hoc or pooled report
    blinding: Blinding | None = None
    acronym: str | None = None

    @property
    def is_trial(self) -> bool:
        return self.design == "randomized trial"

    @property
    def is_evidence(self) -> bool:
        return self.is_trial or self.design in REVIEWS


def classify_design(document: Document, model: LinearModel | None = None) -> StudyDesign:
    design = _classify(document, model or load_model("design"))
    if not design.is_trial:
        return design
    flags = Flags(document)
    return replace(
        design,
        cluster=flags.cluster,
        crossover=flags.crossover,
        noninferiority=flags.noninferiority,
        secondary=flags.secondary,
        blinding=flags.blinding,
        acronym=find_acronym(document),
    )


def _classify(document: Document, model: LinearModel) -> StudyDesign:
    article = document.article
    by_type = design_from_types(article.publication_types)
    stated = _Stated(
        "systematic review" if by_type in (None, "review") and is_cochrane_review(article) else by_type,
        design_from_title(article.title),
        design_from_mesh(article.mesh, article.publication_types),
    )
    if settled := _settled(stated):
        return StudyDesign(*settled, 0.0)

    grams, cues = design_features(document)
    by_cue = design_from_cues(cues) if stated.by_type != "review" and stated.by_title is None else None
    if by_cue == "protocol" or (by_cue and "Humans" not in article.mesh):
        return StudyDesign(by_cue, "text", 0.0)
    scores = model.score(grams, cues)
    probability = chance_of(scores[0])
    if probability >= _threshold(document, stated, cues):
        return StudyDesign(
            "randomized trial", "publication type" if stated.by_type == "randomized trial" else "text", probability
        )

    by_text = cast(Design, model.labels[1 + int(scores[1:].argmax())]) if document.abstract else "other"
    if by_text in ("review", "other") and is_systematic(cues):
        by_text = "systematic review"
    return StudyDesign(*_other_than_trial(stated, by_text), probability)


def _settled(stated: _Stated) -> tuple[Design, Basis] | None:
    """The designs that no wording of the abstract could change."""
    doubtful_type = stated.by_type in (None, "randomized trial", "review")
    if stated.by_title == "protocol" or (stated.by_title in _SYSTEMATIC and doubtful_type):
        return stated.by_title, "title"
    if stated.by_type and not doubtful_type:
        return stated.by_type, "publication type"
    if stated.by_mesh == "animal or laboratory study" and stated.by_type != "review":
        return stated.by_mesh, "MeSH"
    return None


def _threshold(document: Document, stated: _Stated, cues: Collection[str]) -> float:
    """How likely the text must make a comparison of randomized arms.

    NLM also tags as trials their protocols and their analyses of risk factors, and misses some trials, so its word
    moves the threshold and does not settle the matter.
    """
    article = document.article
    if stated.by_type == "randomized trial":
        return 0.9 if stated.by_title else 0.1 if document.abstract else 0.0
    if stated.by_title not in (None, "guideline", "review"):
        return math.inf
    indexed = article.mesh and article.publication_types
    if (
        stated.by_type
        or stated.by_title
        or (indexed and not any("Trial" in kind for kind in article.publication_types))
    ):
        return 0.9
    return 0.35 if "cue:says random" in cues else 0.7


def _other_than_trial(stated: _Stated, by_text: Design) -> tuple[Design, Basis]:
    if by_text in _SYSTEMATIC and stated.by_title is None and stated.by_type == "review":
        return by_text, "text"  # NLM has had a type for systematic reviews only since 2019
    if stated.by_type == "review" and stated.by_title != "guideline":
        return "review", "publication type"
    if stated.by_title:
        return stated.by_title, "title"
    if stated.by_mesh and stated.by_type is None and by_text not in (*REVIEWS, "protocol"):
        return stated.by_mesh, "MeSH"
    return by_text, "text"
