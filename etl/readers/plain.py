"""One abstract as plain text, with or without a title above it."""

import io
import re
from collections.abc import Iterator

from acres_db.article import Article
from acres_db.etl.readers import fields
from acres_db.etl.readers.markup import plain_text
from acres_db.etl.readers.records import BadRecord, Record
from acres_db.etl.readers.source import whole_text

_NOT_PROSE = re.compile(r"^(?:#+ |\||```|[<{@%\\]|\[\s*[{\"\d]|(?:import|def|class|from) \w)", re.MULTILINE)
_RESEARCH_WORD = re.compile(
    r"\b(patient|participant|subject|women|men\b|children|infant|adult|mice|rats|trial|stud[yi]|random|placebo|cohort"
    r"|group|treat|therap|clinical|disease|risk|outcome|mortality|death|died|significan|conclu|compar|effect|dose)"
    r"|\d ?(%|mg\b)",
    re.IGNORECASE,
)
_FEWEST_WORDS = 8
_LONGEST_TITLE = 400
_IDENTIFIER = re.compile(r"^ *(PMID|DOI): *(\S+).{0,40}$", re.MULTILINE | re.IGNORECASE)
_HEADING_LINE = re.compile(
    r"(?:Background|Objective|Aim|Purpose|Introduction|Importance|Method|Design|Setting|Participant|Intervention"
    r"|Result|Finding|Conclusion|Interpretation|Funding)s?(?: (?:and|&) \w+)?(?::|$)",
    re.IGNORECASE,
)
_PMID = re.compile(r"^ *PMID: *(\d+)", re.MULTILINE | re.IGNORECASE)
_RESULTS_HEADING = re.compile(r"(?:^|(?<=\. ))(?:RESULTS|Results)(?::|$)", re.MULTILINE)
_FIELD_NAME = re.compile(r"^(?:Title:|Abstract(?::|$)) *", re.IGNORECASE)


def read_plain_text(stream: io.BufferedReader, file: str) -> Iterator[Record]:
    yield fields.checked(file, "the text", _article, "\n".join(whole_text(stream).splitlines()))


def reads_like_abstract(text: str) -> bool:
    """Any text file could be taken for one, so it must be prose and use the words of a study."""
    words = {match[0].casefold().lstrip("0123456789 ") for match in _RESEARCH_WORD.finditer(text)}
    return len(words) >= 2 and len(re.findall(r"\s[a-z]+(?=\s)", text)) >= _FEWEST_WORDS and not _NOT_PROSE.search(text)


def _article(text: str) -> Article:
    # Read as one, several abstracts would lend each other their groups and numbers.
    if len(set(_PMID.findall(text))) > 1 or len(_RESULTS_HEADING.findall(text)) > 1:
        raise BadRecord("it holds more than one abstract; give each a file of its own, or a row in a table")
    identifiers = {name.upper(): value for name, value in _IDENTIFIER.findall(text)}
    title, lines = _title_and_rest([line.strip() for line in _IDENTIFIER.sub("", text).strip().split("\n")])
    sections = fields.split_sections(_paragraphs(lines))
    return Article(
        title=plain_text(title),
        sections=sections,
        pmid=fields.parse_pmid(identifiers["PMID"].rstrip(".")) if "PMID" in identifiers else None,
        doi=fields.find_doi(identifiers.get("DOI")),
        registry_ids=fields.find_registry_ids(title, sections),
        format="plain-text",
    )


def _is_heading(line: str) -> bool:
    return bool(_HEADING_LINE.match(line)) or fields.starts_with_label(line)


def _title_and_rest(lines: list[str]) -> tuple[str, list[str]]:
    """A title is a short opening that stands apart. In doubt it stays in the abstract, where its numbers are read."""
    ends = (at for at, line in enumerate(lines) if not line or _is_heading(line) or line.lower().startswith("abstract"))
    end = next(ends, 0)
    first, second = [*lines, ""][:2]
    if not 0 < end <= 3 and len(second) > 2 * len(first) and second[0].isupper() and not first.endswith("."):
        end = 1
    title, rest = " ".join(lines[:end]), lines[end:]
    is_sentence = title.endswith(".") and re.search(r"\b(?:[Ww]e|were|was)\b", title)
    if len(title) > min(_LONGEST_TITLE, len("".join(rest))) or is_sentence or _is_heading(title):
        title, rest = "", lines
    return _FIELD_NAME.sub("", title), [_FIELD_NAME.sub("", line) for line in rest]


def _paragraphs(lines: list[str]) -> list[str]:
    """Join wrapped lines. A heading starts a paragraph, and one on a line of its own becomes the next one's label."""
    paragraphs: list[list[str]] = [[]]
    for line in lines:
        awaits_text = len(paragraphs[-1]) == 1 and paragraphs[-1][0].endswith(":")
        if _HEADING_LINE.fullmatch(line) and line[0].isupper():
            paragraphs.append([f"{line.rstrip(':').upper()}:"])
        elif (not line and not awaits_text) or (_is_heading(line) and line[0].isupper()):
            paragraphs.append([line] if line else [])
        elif line:
            paragraphs[-1].append(line)
    return [" ".join(paragraph) for paragraph in paragraphs]
