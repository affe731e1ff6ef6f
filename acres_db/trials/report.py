"""What the extractor finds in the report of a trial. Groups and outcomes are referred to by position."""

from dataclasses import dataclass
from typing import Literal

from acres_db.text.span import Span

Role = Literal["experimental", "control"]
Polarity = Literal["good", "bad", "neutral", "unknown"]
Orientation = Literal["patient", "disease"]
Basis = Literal["proportion", "survival curve", "adjusted"]
Analysis = Literal["intention-to-treat", "per-protocol"]
EffectKind = Literal[
    "hazard ratio", "risk ratio", "odds ratio", "rate ratio", "risk difference", "relative risk reduction", "NNT", "NNH"
]


@dataclass(frozen=True, slots=True)
class Age:
    kind: Literal["min", "max", "mean", "median"]
    value: float
    unit: str  # years, months, weeks, days or hours
    span: Span


@dataclass(frozen=True, slots=True)
class Count:
    value: int
    span: Span


@dataclass(frozen=True, slots=True)
class Time:
    span: Span
    days: float | None  # None for "at discharge"
    spelled: str | None = None  # "3 months", for the "3" of "3 and 6 months"

    @property
    def words(self) -> str:
        return self.spelled or self.span.text


@dataclass(frozen=True, slots=True)
class Group:
    name: str  # what the group got
    span: Span
    role: Role
    size: Count | None = None
    mentions: tuple[Span, ...] = ()
    label: str | None = None  # what the sentences of results call it, such as "group B" or "OAC"

    @property
    def words(self) -> str:
        return f"{self.name} ({self.label})" if self.label else self.name


@dataclass(frozen=True, slots=True)
class Outcome:
    name: str  # spelled out, never "primary end point"
    span: Span
    polarity: Polarity
    orientation: Orientation
    primary: bool = False
    mentions: tuple[Span, ...] = ()


@dataclass(frozen=True, slots=True)
class Measurement:
    """One group's figure for one result. Every number is stated in the abstract; none is worked out."""

    group: int
    span: Span
    events: int | None = None
    percent: float | None = None
    total: Count | None = None  # beside the figure, or else the size of the group where that applies


@dataclass(frozen=True, slots=True)
class Effect:
    """A statistic that the abstract reports itself. A P value that stands alone has no `kind`."""

    span: Span
    kind: EffectKind | None = None
    value: float | None = None  # a risk difference or a relative risk reduction is a fraction, signed as written
    low: float | None = None
    high: float | None = None
    level: float | None = None  # of the interval: 0.95
    p_value: float | None = None
    p_relation: Literal["<", "=", ">"] | None = None  # "NS" is > 0.05
    for_noninferiority: bool = False  # the P value tests a margin, so it does not show a difference


@dataclass(frozen=True, slots=True)
class Contrast:
    """Two groups of a result that are compared. If one is a control, it is `second`."""

    first: int
    second: int
    confidence: float  # that the whole row is right
    effects: tuple[Effect, ...] = ()


@dataclass(frozen=True, slots=True)
class Result:
    """One outcome at one time in one population. With no per-group figures it holds only `effects`."""

    outcome: int
    sentence: Span
    measurements: tuple[Measurement, ...] = ()
    contrasts: tuple[Contrast, ...] = ()
    effects: tuple[Effect, ...] = ()  # those that belong to no one pair of groups
    time: Time | None = None  # None: fall back on the trial's follow-up
    subgroup: Span | None = None
    analysis: Analysis | None = None
    basis: Basis = "proportion"
    counts_people: bool = True  # False for eyes, lesions or cycles


@dataclass(frozen=True, slots=True)
class TrialReport:
    conditions: tuple[Span, ...] = ()
    ages: tuple[Age, ...] = ()
    randomized: Count | None = None
    follow_up: Time | None = None
    groups: tuple[Group, ...] = ()
    outcomes: tuple[Outcome, ...] = ()
    results: tuple[Result, ...] = ()
