"""A record's study design: from its publication types, then its title, then a model of its text."""

from dataclasses import dataclass, replace
from typing import Literal, cast

from acres_db.evidence.acronym import find_acronym
from acres_db.evidence.design_cues import design_features, design_from_cues
from acres_db.evidence.design_flags import Blinding, Flags
from acres_db.evidence.design_rules import Design, design_from_mesh, design_from_title, design_from_types
from acres_db.evidence.linear import LinearModel, load_model, sigmoid
from acres_db.text.document import Document

Basis = Literal["publication type", "MeSH", "title", "text"]

REVIEWS = ("meta-analysis", "systematic review", "review", "guideline")

# How likely the text must make a comparison of randomized arms. NLM also tags as trials their protocols and
# their analyses of risk factors, and misses some trials, so its word moves the threshold and does not settle it.
_TAGGED_AS_TRIAL = 0.1
_NOT_INDEXED = 0.4
_TAGGED_OTHERWISE = 0.9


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
    by_title = design_from_title(article.title)
    by_mesh = design_from_mesh(article.mesh, article.publication_types)
    if by_title == "protocol" or (by_title in REVIEWS[:2] and by_type in (None, "review", "randomized trial")):
        return StudyDesign(by_title, "title", 0.0)
    if by_type not in (None, "randomized trial", "review"):
        return StudyDesign(by_type, "publication type", 0.0)
    if by_mesh == "animal or laboratory study" and by_type != "review":
        return StudyDesign(by_mesh, "MeSH", 0.0)

    grams, cues = design_features(document)
    if (
        by_type != "review"
        and by_title is None
        and (by_cue := design_from_cues(cues))
        and (by_cue == "protocol" or "Humans" not in article.mesh)
    ):
        return StudyDesign(by_cue, "text", 0.0)
    scores = model.score(grams, cues)
    probability = sigmoid(scores[0])
    by_text = cast(Design, model.labels[1 + int(scores[1:].argmax())])
    if by_type == "randomized trial":
        if not document.abstract or probability >= (_TAGGED_OTHERWISE if by_title else _TAGGED_AS_TRIAL):
            return StudyDesign(by_type, "publication type", probability)
    elif by_title in (None, "guideline", "review") and probability >= _threshold(document, by_type or by_title):
        return StudyDesign("randomized trial", "text", probability)

    if by_type == "review":
        if by_text in REVIEWS[:2] and by_title is None:  # NLM has had a type for systematic reviews only since 2019
            return StudyDesign(by_text, "text", probability)
        return StudyDesign(by_title if by_title == "guideline" else by_type, "publication type", probability)
    if by_title:
        return StudyDesign(by_title, "title", probability)
    if by_mesh and by_type is None and by_text not in (*REVIEWS, "protocol"):
        return StudyDesign(by_mesh, "MeSH", probability)
    return StudyDesign(by_text if document.abstract else "other", "text", probability)


def _threshold(document: Document, stated: Design | None) -> float:
    article = document.article
    indexed = article.mesh and article.publication_types
    some_trial = any("Trial" in kind for kind in article.publication_types)
    return _TAGGED_OTHERWISE if stated or (indexed and not some_trial) else _NOT_INDEXED
