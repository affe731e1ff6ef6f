"""An answer to a clinical question. Each class is one table of schema/004_questions.sql, field for column."""

from dataclasses import dataclass
from typing import Literal
from urllib.parse import quote

Direction = Literal["higher", "lower", "no difference", "uncertain"]
Benefit = Literal["better", "worse", "no difference", "unknown"]
Verdict = Literal[
    "favoured", "non-inferior", "no difference shown", "less effective", "harmful", "conflicting", "insufficient"
]
Grade = Literal["A", "B", "C"]

TRUSTED = 0.9
UNCLEAR = 0.4  # a reading of words that is less sure than this says nothing
NO_EVIDENCE = "No evidence found in this database."


@dataclass(frozen=True, slots=True)
class Source:
    """An article that the search found."""

    article_id: int
    pmid: int | None
    title: str
    label: str  # "Packer 2001"
    design: str
    level: int | None = None
    authors: str | None = None  # separated by "; "
    journal: str | None = None
    year: int | None = None
    volume: str | None = None
    issue: str | None = None
    pages: str | None = None
    doi: str | None = None
    population: str | None = None
    participants: int | None = None
    score: float = 0.0
    reason: str | None = None  # why it was excluded
    summary: tuple[str, ...] = ()

    @property
    def url(self) -> str | None:
        if self.pmid:
            return f"https://pubmed.ncbi.nlm.nih.gov/{self.pmid}/"
        return f"https://doi.org/{quote(self.doi)}" if self.doi else None


@dataclass(frozen=True, slots=True)
class Finding:
    """What one article says of one outcome. `treatment` is always the side that the recommendation is about."""

    article_id: int
    pmid: int | None
    label: str
    design: str
    level: int
    participants: int | None = None
    treatment: str | None = None
    comparator: str | None = None
    outcome: str | None = None
    timepoint: str | None = None
    direction: Direction | None = None  # of the recommendation's outcome
    benefit: Benefit = "unknown"
    basis: Literal["numbers", "words", "design"] = "words"
    confidence: float | None = None
    sentence: str | None = None
    treatment_events: int | None = None
    treatment_total: int | None = None
    treatment_risk: float | None = None
    comparator_events: int | None = None
    comparator_total: int | None = None
    comparator_risk: float | None = None
    arr: float | None = None
    arr_low: float | None = None
    arr_high: float | None = None
    nnt: int | None = None
    nnh: int | None = None
    nnt_interval: str | None = None
    interval_approximate: bool = False
    reported: str | None = None  # the abstract's own statistics: "hazard ratio 0.66 (0.54 to 0.81), P < 0.0001"
    note: str | None = None  # why it does not count towards the verdict
    risk_ratio: float | None = None  # this and the next three are set for the trials that were pooled
    risk_ratio_low: float | None = None
    risk_ratio_high: float | None = None
    pooled_weight: float | None = None

    @property
    def identity(self) -> tuple[object, ...]:
        """The same for one result in whichever recommendation it stands."""
        return self.article_id, self.treatment, self.comparator, self.outcome, self.timepoint

    @property
    def size(self) -> int:
        """0 if it is not known."""
        return self.participants or (self.treatment_total or 0) + (self.comparator_total or 0)


@dataclass(frozen=True, slots=True)
class Pooled:
    """A random-effects risk ratio."""

    outcome: str  # the thing counted: mortality, even if the question asks about survival
    polarity: str
    trials: int
    eligible: int
    participants: int
    risk_ratio: float
    low: float
    high: float
    tau_squared: float
    i_squared: float  # 0 to 1
    control_risk: float  # the median of the trials'
    arr: float
    arr_low: float
    arr_high: float
    shortest_days: float | None
    longest_days: float | None
    nnt: int | None = None  # this and the next two come from the database's macros
    nnh: int | None = None
    nnt_interval: str | None = None


@dataclass(frozen=True, slots=True)
class Recommendation:
    """Diagnosis and prognosis questions get a grade, and neither a direction nor a verdict."""

    intervention: str | None
    comparator: str | None
    outcome: str | None
    direction: Direction | None
    verdict: Verdict | None
    sor_grade: Grade
    statement: str
    reasons: tuple[str, ...] = ()
    findings: tuple[Finding, ...] = ()
    harms: tuple[Finding, ...] = ()
    pooled: Pooled | None = None

    @property
    def pmids(self) -> list[int]:
        """The articles that the verdict rests on: one for each study."""
        return [finding.pmid for finding in self.findings if finding.pmid and not finding.note]


@dataclass(frozen=True, slots=True)
class Answer:
    question_id: int
    question: str
    question_type: str
    population: str | None
    intervention: str | None
    comparator: str | None
    outcome: str | None
    bottom_line: str
    answered_at: str  # ISO 8601, in UTC
    articles: tuple[Source, ...] = ()  # the evidence, best first
    excluded_articles: tuple[Source, ...] = ()  # closest first
    recommendations: tuple[Recommendation, ...] = ()

    @property
    def found(self) -> int:
        return self.included + self.excluded

    @property
    def included(self) -> int:
        return len(self.articles)

    @property
    def excluded(self) -> int:
        return len(self.excluded_articles)

    @property
    def near_misses(self) -> tuple[Source, ...]:
        """Where there is little evidence, the closest excluded articles are summarised for the reader to judge."""
        return tuple(source for source in self.excluded_articles if source.summary)
