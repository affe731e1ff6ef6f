"""Split an abstract into sentences, each with the heading that it stands under."""

import re
from dataclasses import dataclass
from itertools import islice

_BOUNDARY = re.compile(
    r"""[.?!][)\]"”']?(?:\s+(?=[^\sa-z,;:)]|[a-z]{1,3}[A-Z])|(?=[A-Z]{4,}[A-Z ,&/]{0,40}:))|\n"""
    r"| (?=(?:METHODS|RESULTS|FINDINGS|CONCLUSIONS?|INTERPRETATION):)(?<=[a-z0-9)] )"
)
_ABBREVIATION = re.compile(
    r"(?:\b(?:[vV]s|v|e\.g|i\.e|al|approx|ca|cf|[Nn]os?|Dr|Drs|St|Fig|resp|Inc|Ltd|Co|Prof|viz|incl|[Rr]ef|Jr)"
    r"|\b[A-Za-z]\.[A-Za-z])$"
)
_HEADING = re.compile(
    r"(?:([A-Z][A-Z ,&/()'-]{2,60}[A-Z)])"
    r"|((?:Background|Objective|Aim|Purpose|Introduction|Context|Importance|Method|Material|Design|Setting|Patient"
    r"|Participant|Subject|Intervention|Main|Measurement|Outcome|Result|Finding|Conclusion|Interpretation|Discussion"
    r"|Funding|Study design|Trial [Rr]egistration)s?(?:[ ,/]+[A-Za-z]+){0,3}))\s?:[\s:]*"
)
_LONGEST_BRACKET = 250
_MOST_SENTENCES = 1000  # the last takes all that is left


@dataclass(frozen=True, slots=True)
class Sentence:
    """`text` is `abstract[start:end]`, without the heading."""

    start: int
    end: int
    text: str
    heading: str | None  # upper case


def split_sentences(abstract: str) -> tuple[Sentence, ...]:
    sentences = []
    start, heading = 0, None
    ends = (match.end() for match in _BOUNDARY.finditer(abstract) if _ends_sentence(abstract, match))
    for end in [*islice(ends, _MOST_SENTENCES - 1), len(abstract)]:
        start += len(abstract[start:end]) - len(abstract[start:end].lstrip())
        if found := _HEADING.match(abstract, start, end):
            heading, start = (found[1] or found[2]).upper(), found.end()
        if (text := abstract[start:end].rstrip()).strip("."):
            sentences.append(Sentence(start, start + len(text), text, heading))
        start = end
    return tuple(sentences)


def _ends_sentence(text: str, boundary: re.Match[str]) -> bool:
    if "\n" in boundary[0]:
        return True
    at = boundary.start()
    if _ABBREVIATION.search(text, max(0, at - 8), at):
        return False
    # Old records break decimals: "0. 05".
    if text[at - 1 : at].isdigit() and re.match(r"\. \d+(?:[%,;)]| ?%)", text[at : at + 8]):
        return False
    return boundary[0][1:2] in (")", "]") or not _inside_brackets(text, at)


def _inside_brackets(text: str, at: int) -> bool:
    before, after = text[max(0, at - _LONGEST_BRACKET) : at], text[at : at + _LONGEST_BRACKET]
    return before.rfind("(") > before.rfind(")") and ")" in after.partition("(")[0]
