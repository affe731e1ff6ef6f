"""PubMed's "Abstract (text)" export: wrapped paragraphs with no tags, told apart by their order and first words."""

import io
import re
from collections.abc import Iterator

from acres_db.article import Article, Link
from acres_db.etl.readers import fields, limits
from acres_db.etl.readers.authors import split_authors
from acres_db.etl.readers.markup import plain_text
from acres_db.etl.readers.pubmed_xml import LINK_KINDS
from acres_db.etl.readers.records import BadFile, BadRecord, Record
from acres_db.etl.readers.source import lines_of

# "12. Lancet. 1999 Jan 2;353(9146):9-13." An export of one record has no number.
CITATION = re.compile(
    r"(?:\d+[.:] )?(?:RETRACTED ARTICLE\s+)?(?P<journal>[^\n]{1,150}?)\.\s+(?:1[89]|20)\d\d(?=[ ;:.-])"
)
PMID_LINE = re.compile(r"^PMID: (\d+)(?: *\[[^\]\n]*\])? *(\d+\. .*)?$", re.MULTILINE)

_NUMBERED = re.compile(r"\d+[.:] ")
_RUN_ON_CITATION = re.compile(r"(?<!\d)\d{1,7}\. [A-Z][^.]{1,80}\. (?:19|20)\d\d[ ;.]")
_LOCATION = re.compile(r";(?P<volume>[^():;.]+)?(?:\((?P<issue>[^()]*)\))?(?::(?P<pages>[^ .]+))?")
_BOOK_SOURCE = re.compile(r"In: |.{0,300}(?:\[Internet\]|: .{1,100}; (?:19|20)\d\d)")
_LINK_HEADINGS = {kind.casefold(): kind for kind in LINK_KINDS.values()}
_LINK_HEADING = re.compile(r"[A-Z][a-z]+(?: [a-z]+){0,4} (?:in|on|of|for|from)")
_NOT_ABSTRACT = re.compile(r"Author information:|Collaborators?:|Publisher:|\[(?:Article in|No authors)|\W*$")
_IDENTIFIERS = re.compile(r"(?:DOI|PMCID|PMID|Bookshelf ID): ")
_NOTICE = re.compile(r"©|copyright|\(c\) ?\d{4}|published by|all rights reserved|licen[sc]e|publishers?\b|verlag", re.I)
_AFFILIATION_MARK = re.compile(r" ?\((?:\d+|#)\)")


def read_abstract_text(stream: io.BufferedReader, file: str) -> Iterator[Record]:
    for number, (line, paragraphs) in enumerate(_split_records(lines_of(stream)), 1):
        yield fields.checked(file, fields.record_place(number, line=line), _article, paragraphs)


def _split_records(lines: Iterator[str]) -> Iterator[tuple[int, list[list[str]]]]:
    """Each record's first line number and its paragraphs, up to and including the PMID line."""
    paragraphs: list[list[str]] = []
    start, size, blanks, closed = 0, 0, 2, False
    for number, line in enumerate(lines, 1):
        if not (line := line.rstrip()):
            blanks += 1
            continue
        numbered = bool(_NUMBERED.match(line)) and blanks > 0
        if paragraphs and numbered and blanks > 1 and CITATION.match(line):  # the last record had no PMID line
            yield start, paragraphs
            paragraphs = []
        if not paragraphs:
            # A conflict of interest statement may follow the PMID, and is passed over.
            signs = [numbered, blanks > 1, bool(CITATION.match(line))]
            if closed and sum(signs) < 2 and not PMID_LINE.match(line):
                blanks = 0
                if not (run_on := _RUN_ON_CITATION.search(line)):
                    continue
                line = line[run_on.start() :]
            start, size = number, 0
        if blanks or not paragraphs:
            paragraphs.append([])
        paragraphs[-1].append(line)
        blanks, size = 0, size + len(line)
        if size > limits.RECORD_CHARACTERS:
            raise BadFile(f"the record at line {start} stops the reading: {fields.TOO_LARGE}")
        if found := PMID_LINE.match(line):
            yield start, paragraphs
            # Batches that a script has joined run the next citation on after the PMID.
            paragraphs, start, size, closed = [[found[2]]] if found[2] else [], number, 0, True
    if paragraphs:
        raise BadFile(f"it is truncated: the record at line {start} has no PMID line; export or copy it again")


def _article(paragraphs: list[list[str]]) -> Article:
    pmid = PMID_LINE.match(paragraphs[-1][-1])
    if not pmid:
        raise BadRecord("it has no PMID line")
    identifiers = paragraphs[-1]
    body = [*paragraphs[:-1], [line for line in identifiers if not _IDENTIFIERS.match(line)]]
    links = [Link(kind, None) for lines in body if (kind := _link_kind(lines[0] if lines else ""))]
    texts = [" ".join(lines) for lines in body if lines and not _LINK_HEADING.fullmatch(lines[0])]
    fields.require_utf8("".join([*texts, *identifiers]))
    if any("RETRACTED ARTICLE" in text for text in texts[:2]):
        links = links if Link("RetractionIn", None) in links else [*links, Link("RetractionIn", None)]
        texts = [text for text in texts if not re.fullmatch(r"(?:\d+\. )?RETRACTED ARTICLE", text)]
    if len(texts) < 2:
        raise BadRecord("it has no citation and title")
    source, title, authors, rest = _front_matter([plain_text(text) for text in texts])
    abstract, notice = _abstract_and_notice(rest)
    sections = fields.split_sections(abstract)
    citation = CITATION.match(source)
    location = citation and _LOCATION.search(source.partition(" doi:")[0], citation.end())
    volume, issue, pages = location.groups() if location else (None, None, None)
    return Article(
        title=title,
        sections=sections,
        pmid=fields.parse_pmid(pmid[1]),
        doi=fields.find_doi(*(line for line in identifiers if line.startswith("DOI: "))),
        authors=split_authors(_AFFILIATION_MARK.sub("", authors).replace(" ,", ",").rstrip(". ")),
        journal=citation["journal"] if citation else None,
        year=fields.find_year(source[citation.end() - 4 :] if citation else source),
        registry_ids=fields.find_registry_ids(title, sections),
        links=tuple(links),
        copyright=notice,
        volume=volume,
        issue=issue,
        pages=pages,
        format="abstract-text",
    )


def _link_kind(heading: str) -> str | None:
    return _LINK_HEADINGS.get(heading.replace(" ", "").casefold())


def _front_matter(texts: list[str]) -> tuple[str, str, str, list[str]]:
    """Source, title, authors and the paragraphs after them. A book starts with its title, and its source follows."""
    texts = [text for text in texts if not text.startswith("[Article in")]
    if CITATION.match(texts[0]):
        source, title, authors, *rest = [*texts, "", ""]
    else:
        at = next((at for at, text in enumerate(texts[1:5], 1) if _BOOK_SOURCE.match(text)), None)
        if at is None:
            raise BadRecord("it does not start with a citation")
        source, title, authors = texts[at], _NUMBERED.sub("", texts[0], count=1), texts[1] if at > 1 else ""
        rest = texts[at + 1 :]
    return source, title, "" if authors.startswith("[No authors") else authors, rest


def _abstract_and_notice(texts: list[str]) -> tuple[list[str], str | None]:
    """Older exports give each labelled section a paragraph. Any other further paragraph is a translation or notice."""
    abstract: list[str] = []
    notice = None
    for text in texts:
        if _NOT_ABSTRACT.match(text):
            continue
        if fields.starts_with_label(text):
            abstract.append(text)
        elif _NOTICE.search(text, 0, 200) and (abstract or _NOTICE.match(text)):
            notice = notice or text
        elif not abstract or text[:100].isascii():
            abstract.append(text)
    return abstract, notice
