"""An article that the search found, with what the database knows of it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from acres_db.answers.answer import Source
from acres_db.answers.matching import Element, Need, Passage
from acres_db.text.document import Document
from acres_db.trials.report import Role
from acres_db.vocabulary import section_category

Comparison = Mapping[str, Any]  # a row of the view `comparisons`

TRIAL = "randomized trial"
REVIEWS = ("meta-analysis", "systematic review")
CONTROLLED = ("non-randomized trial", "cohort study", "case-control study")

_STATES_AIM = re.compile(
    r"\b(?:aim|objective|purpose|randomi[sz]ed|randomly|assigned|allocated|enrolled|recruited|we \w+ed|to (?:assess"
    r"|determine|evaluate|compare|investigate|examine|test|study|review)|this (?:study|trial|review))",
    re.IGNORECASE,
)


class Arm(NamedTuple):
    words: str
    role: Role


class NamedOutcome(NamedTuple):
    words: str
    orientation: str
    is_primary: bool


@dataclass
class Candidate:
    source: Source
    document: Document
    study_id: int
    quality: str
    met: frozenset[Need] = frozenset()  # the needs of the question whose words it has
    quality_reasons: Sequence[str] = ()
    acronym: str | None = None
    retracted: bool = False
    main_report: bool = True  # of its study
    study_size: int = 0  # as its main report gives it
    secondary_report: bool = False
    noninferiority: bool = False
    sentence_classes: Sequence[str] = ()
    conditions: Sequence[str] = ()
    arms: Sequence[Arm] = ()
    outcomes: Sequence[NamedOutcome] = ()
    rejected_sentences: Sequence[str] = ()  # those with a result that a reviewer rejected
    comparisons: list[Comparison] = field(default_factory=list)

    @property
    def tier(self) -> int:
        """1 for randomized trials and systematic reviews, 2 for other controlled studies, 3 for the rest."""
        design = self.source.design
        return 1 if design == TRIAL or design in REVIEWS else 2 if design in CONTROLLED else 3

    def role_of(self, group: str | None) -> Role | None:
        return next((arm.role for arm in self.arms if arm.words == group), None)

    def mentions(self, element: Element) -> float:
        """The coverage of the element by the whole record, MeSH headings included, as the index has it."""
        return element.share({need: float(need in self.met) for need in element.needs})

    @cached_property
    def aims(self) -> list[str]:
        """The sentences that say what this study did, and to whom; not its background or its results."""
        return [
            text
            for text, kind, section in self._sentences
            if section not in ("RESULTS", "CONCLUSIONS")
            and kind != "outcome"
            and (kind in ("population", "intervention") or _STATES_AIM.search(text))
        ]

    @cached_property
    def results(self) -> list[str]:
        """The sentences that may report a result."""
        return [
            text
            for text, kind, section in self._sentences
            if section in ("RESULTS", "CONCLUSIONS") or (section is None and kind != "background")
        ]

    @property
    def methods(self) -> list[str]:
        return [
            text
            for text, kind, section in self._sentences
            if section == "METHODS" or (not section and kind != "background")
        ]

    @cached_property
    def _sentences(self) -> list[tuple[str, str | None, str | None]]:
        classes = dict(enumerate(self.sentence_classes))
        return [
            (sentence.text, classes.get(at), section_category(sentence.heading) if sentence.heading else None)
            for at, sentence in enumerate(self.document.sentences)
        ]

    def passage(self, text: str) -> Passage:
        """Words of the article, with both forms of each of its abbreviations that they use."""
        lower = text.lower()
        forms = [
            f"{long} {short}"
            for short, long in self.document.abbreviations.items()
            if (short in text and re.search(rf"\b{re.escape(short)}s?\b", text)) or long.lower() in lower
        ]
        return Passage(" ".join([text, *forms]))
