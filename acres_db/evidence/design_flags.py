"""Features of a trial that change how its results may be used."""

import re
from typing import Literal

from acres_db.text.document import Document
from acres_db.text.numbers import plain_signs
from acres_db.vocabulary import section_category

Blinding = Literal["double", "single", "open"]

_UNITS = (
    r"(?:clusters|villages|schools|communities|practices|clinics|hospitals|wards|households|nursing homes|care homes"
    r"|facilities|cent(?:er|re)s|sites|classes|classrooms|districts|worksites|pharmacies|physicians|practitioners"
    r"|units)"
)
_CLUSTER = re.compile(
    r"clustere?d?,? (?!headache)(?:[\w,]+ ){0,2}(?:random|rct|trial|crossover|cross over)"
    r"|randomi[sz]ed,? (?:[\w,]+ ){0,2}cluster"
    r"|(?:group|community|practice|school|household) randomi[sz]ed (?:controlled )?trial"
    r"|stepped wedge|unit of randomi[sz]ation"
    rf"|randomi[sz](?:ed|ation) (?:was )?(?:by|at the(?: level of the)?) (?:cluster|village|school|practice"
    r"|clinic|household)"
    rf"|\brandom(?:i[sz]ed|ly (?:assigned|allocated)) \d+ (?:\w+ ){{0,2}}{_UNITS}\b"
)
_UNITS_RANDOMIZED = re.compile(rf"\b{_UNITS}(?: \([^)]*\))? were (?:\w+ ){{0,2}}random(?:i[sz]ed|ly (?:ass|all|div))")
_PEOPLE_AT = re.compile(r"\b(?:at|from|in|across|attending|of|to|by|within) (?:[\w()%]+,? ){0,7}$")
_PARALLEL_GROUP = re.compile(r"(?:parallel|two|three|four|\d|multi|between|control) group")
_CROSSOVER = re.compile(
    r"cross ?over,? (?:[\w,]+ ){0,5}?(?:random|trial|study|studies|design|fashion|manner|comparison|experiment"
    r"|protocol|rct)"
    r"|(?:random\w+|blind\w*|controlled|way|period|label),? (?:and )?cross ?over|latin square|as their own controls?"
    r"|cross(?:ed)? ?over to (?:the )?(?:other|alternat|opposite)|in (?:a )?random(?:i[sz]ed)? (?:order|sequence)"
)
_NONINFERIORITY = re.compile(r"non ?inferior|not inferior|equivalence (?:trial|study|margin|design)")
_SECONDARY_TITLE = re.compile(
    r"sub ?(?:group|study|analys[ie]s|population|set|cohort)|post ?hoc|ancillary"
    r"|(?:secondary|exploratory|pooled|integrated|retrospective|pre ?specified|further) (?:\w+ ){0,2}analys[ie]s"
    r"|pooled (?:\w+ )?(?:results|data|population)|insights? from|(?:an )?analys[ie]s (?:of|from) the .*(?:trial|study)"
    r"|(?:according to|stratified by|by) baseline|(?:patients|those|people) with (?:and|or) without"
)
_SECONDARY_TEXT = re.compile(
    r"(?:this|present|current) (?:[\w,]+ ){0,3}(?:post ?hoc|sub ?group|sub ?study|sub ?analysis|ancillary"
    r"|(?:secondary|exploratory|pooled|integrated) (?:\w+ )?analysis)"
    r"|(?:post ?hoc|secondary|sub ?group|pooled|retrospective) (?:\w+ )?analys[ie]s (?:of|from"
    r"|using|was \w+ (?:on|using)) "
    r"(?:\w+ )?(?:data|the [^.]{0,90}(?:trial|study)|an? [^.]{0,60}trial|(?:two|three|\d) )"
    r"|sub ?study of|data (?:were pooled|from [^.]{0,80}(?:trials|studies) were pooled)"
)
_DOUBLE = re.compile(
    r"(?:double|doubly|triple|quadruple) ?(?:blind|mask|dummy)"
    r"|(?:patients|participants)(?:,| and) [^.]{0,80}(?:were|remained) (?:all )?(?:masked|blinded|unaware)"
)
_SINGLE = re.compile(
    r"(?:single|assessor|observer|investigator|evaluator|rater|examiner|patient|participant)s? (?:blind|mask)"
    r"|(?:blind(?:ed)?|masked) (?:\w+ )?(?:end ?point|outcome|assess|adjudicat|evaluat|observer|rater)"
    r"|(?:assessors?|observers?|committee) [^.]{0,30}(?:masked|blinded|unaware)"
)
_OPEN = re.compile(
    r"open label(?!\w* (?:extension|run in|lead in))|\bopen,? (?:random|trial|study)|(?:un|non ?)(?:blind|mask)"
)
_OWN_WORK = re.compile(r"\b(?:[Tt]his|[Ww]e|present|(?:is|was|undertook) an?)\b")


class Flags:
    """The design that a trial's report states for itself. Its background, which tells of other trials, is left out."""

    def __init__(self, document: Document) -> None:
        self._title = _plain(document.title)
        own, opening = [], []
        for place, sentence in enumerate(document.sentences):
            category = section_category(sentence.heading)
            if category != "BACKGROUND" or _OWN_WORK.search(sentence.text):
                own.append(sentence.text)
                if category not in ("RESULTS", "CONCLUSIONS") and (category or place < len(document.sentences) / 2):
                    opening.append(sentence.text)
        self._text = _plain(" ".join([f"{self._title}.", *own]))
        self._opening = _plain(" ".join(opening))

    @property
    def cluster(self) -> bool:
        text = _PARALLEL_GROUP.sub("parallel", self._text) if "group random" in self._text else self._text
        if any(_CLUSTER.search(window) for window in _around(text, "random", "cluster", "wedge")):
            return True
        # "Twenty clinics were randomized", but not "patients at twenty clinics were randomized".
        found = (_UNITS_RANDOMIZED.search(window) for window in _around(text, "random"))
        return any(match and not _PEOPLE_AT.search(match.string[: match.start()]) for match in found)

    @property
    def crossover(self) -> bool:
        cues = ("crossover", "cross over", "crossed", "latin", "own control", " order", " sequence")
        return any(_CROSSOVER.search(window) for window in _around(self._text, *cues))

    @property
    def noninferiority(self) -> bool:
        return any(_NONINFERIORITY.search(window) for window in _around(self._text, "inferior", "equivalence"))

    @property
    def secondary(self) -> bool:
        windows = _around(self._opening, "hoc", "analys", "substudy", "sub study", "subgroup", "pooled", "ancillary")
        return bool(_SECONDARY_TITLE.search(self._title)) or any(map(_SECONDARY_TEXT.search, windows))

    @property
    def blinding(self) -> Blinding | None:
        windows = _around(self._text, "blind", "mask", "dummy", "unaware")
        if any(map(_DOUBLE.search, windows)):
            return "double"
        if any(map(_SINGLE.search, windows)):
            return "single"
        return "open" if any(map(_OPEN.search, windows + _around(self._text, "open"))) else None


def _plain(text: str) -> str:
    return plain_signs(text).lower().replace("-", " ")


def _around(text: str, *cues: str) -> list[str]:
    """The words near each cue. Searching only these is several times quicker than searching the text."""
    windows = []
    for cue in cues:
        at = text.find(cue)
        while at >= 0:
            start = max(0, at - 100, text.rfind(". ", 0, at))
            windows.append(text[start : at + 120])
            at = text.find(cue, at + len(cue))
    return windows
