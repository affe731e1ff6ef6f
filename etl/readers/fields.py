"""Read the fields that every format has, and check the finished article."""

import re
from collections.abc import Callable, Iterable
from datetime import date
from typing import Any
from urllib.parse import unquote

from acres_db.article import Article, Section
from acres_db.etl.readers import limits
from acres_db.etl.readers.markup import plain_text
from acres_db.etl.readers.records import BadRecord, Record, Rejected

NOT_UTF8 = "it holds bytes that are not UTF-8; export or save the file again as UTF-8"
TOO_LARGE = f"it is larger than the limit of {limits.RECORD_CHARACTERS:,} characters for a record"

_PMID = re.compile(
    r"(?:PMID:? ?|PUBMED:? ?)?'?([0-9]{1,12}|[0-9]{1,3}(?:[,\xa0\u202f][0-9]{3}|(?:[,.' \xa0\u202f][0-9]{3}){2}))"
    r"(?:[.,]00?)?",
    re.IGNORECASE,
)
_PUBMED_ADDRESS = re.compile(r"(?:pubmed\.ncbi\.nlm\.nih\.gov|ncbi\.nlm\.nih\.gov/pubmed)/([0-9]{1,9})\b")
_DOI = re.compile(r"\b10\.\d{4,9}/\S+")
_YEAR = re.compile(r"(?<!\d)(?:1[6-9]|20)\d\d(?=\D|\d{4}\b|$)")
_REGISTRY_ID = re.compile(
    r"(?:NCT ?\d{8}|ISRCTN ?\d{8}|ACTRN ?\d{14}|ChiCTR-?(?:[A-Z]{2,4}-)?\d{8,10}|DRKS\d{8}|UMIN ?\d{9}"
    r"|CTRI/\d{4}/\d{2,3}/\d{6}|IRCT\d{8,16}N\d{1,3}|PACTR\d{15,16}"
    r"|NTR ?\d{3,4}|KCT\d{7}|TCTR\d{11}|jRCTs?\d{9,10})(?!\d)"
)
_TRIAL_REGISTRIES = {
    *("anzctr", "chictr", "clinicaltrials.gov", "cris", "ctri", "drks", "eudract", "irct", "isrctn", "japiccti"),
    *("jmacct", "jprn", "ntr", "pactr", "rebec", "repec", "rpcec", "slctr", "tctr", "umin ctr", "umin-ctr"),
}
_REGISTRY_HINTS = ("CT", "DRKS", "UMIN", "NTR")
_LABEL = re.compile(r"""(?:^|(?<=[.?!)\]"”%\d]),? )((?:[A-Z]{4}|(?:AIM|KEY|THE|MAIN)\b)[A-Z ,&/()'-]{0,70}): """)
_COPYRIGHT = re.compile(r"(?<=[.)]),? ?((?:Copyright:? ?(?:©|\([cC]\)|(?=\d{4}))|©|\([cC]\)(?= ?\d{4})).{0,300})$")
_NO_ABSTRACT = re.compile(
    r"\[?(?:no abstract(?: is)?(?: available)?|(?:publisher: )?abstract available from the publisher"
    r"|#?n/?a|nan|null|none|-)\.?\]?",
    re.IGNORECASE,
)


def parse_pmid(text: str) -> int:
    """As PubMed or a spreadsheet writes it: 123, PMID: 123, 123.0, or the address of its page."""
    found = _PMID.fullmatch(text.strip()) or _PUBMED_ADDRESS.search(text)
    pmid = int(re.sub(r"\D", "", found[1])) if found else 0
    if not 0 < pmid <= limits.LARGEST_PMID:
        raise BadRecord(f"{text.strip()[:40]!r} is not a PMID")
    return pmid


def optional_pmid(text: str | None) -> int | None:
    try:
        return parse_pmid(text or "")
    except BadRecord:
        return None


def iso_date(digits: str) -> str | None:
    try:
        return date.fromisoformat(digits).isoformat()
    except ValueError:
        return None


def is_placeholder(abstract: str) -> bool:
    return bool(_NO_ABSTRACT.fullmatch(abstract))


def record_place(number: int, pmid: str | None = None, line: int | None = None) -> str:
    return f"record {number}" + (f" at line {line}" if line else "") + (f" (PMID {pmid})" if pmid else "")


def find_doi(*texts: str | None) -> str | None:
    for text in texts:
        if text and (found := _DOI.search(unquote(text) if "%" in text else text)):
            return found[0].rstrip(".,;").lower()
    return None


def find_year(*texts: str | None) -> int | None:
    for text in texts:
        if text and (found := _YEAR.search(text)):
            return int(found[0])
    return None


def find_registry_ids(title: str | None, sections: Iterable[Section], listed: Iterable[str] = ()) -> tuple[str, ...]:
    """The trial registrations that the record lists, then those that only its title or abstract names."""
    found = list(listed)
    for text in (title or "", *(section.text for section in sections)):
        if any(hint in text for hint in _REGISTRY_HINTS):
            found += registry_ids_in(text)
    return distinct(found)


def registry_ids_in(text: str) -> list[str]:
    return [found.replace(" ", "") for found in _REGISTRY_ID.findall(text)]


def is_trial_registry(databank: str) -> bool:
    """NLM lists trial registries among data banks such as GenBank."""
    return databank.casefold() in _TRIAL_REGISTRIES


def mesh_descriptor(heading: str) -> str:
    """The heading without its qualifiers or the star of a major topic."""
    return heading.partition("/")[0].strip("* ")


def distinct(values: Iterable[str | None]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, values)))


def split_sections(paragraphs: Iterable[str]) -> tuple[Section, ...]:
    """Recover the sections of an abstract that an export has run together, from their upper-case labels."""
    sections = []
    for paragraph in map(plain_text, paragraphs):
        if is_placeholder(paragraph):
            continue
        opening, *labelled = _LABEL.split(paragraph)
        if opening and len(labelled) == 2:  # one "label" in mid-text is more likely an acronym
            opening, labelled = paragraph, []
        if opening:
            sections.append(Section(None, opening))
        sections += map(Section, labelled[::2], labelled[1::2])
    return tuple(sections)


def starts_with_label(text: str) -> bool:
    return bool(_LABEL.match(text))


def split_types(types: str) -> list[str]:
    """A list of publication types, some of which have a comma of their own."""
    return [
        name.strip()
        for name in re.split(r";|, (?!Phase|N\.I\.H|Non-|U\.S\.|Extramural|Intramural|P\.H|Veterinary)", types)
    ]


def split_copyright(abstract: str) -> tuple[str, str | None]:
    """Databases other than PubMed append the publisher's notice to the abstract."""
    found = _COPYRIGHT.search(abstract, max(0, len(abstract) - 320))
    return (abstract[: found.start()], plain_text(found[1])) if found else (abstract, None)


def checked(file: str, place: str, build: Callable[..., Article], *raw: Any) -> Record:
    """The article that `build(*raw)` makes, or why it cannot be stored."""
    try:
        article = build(*raw)
        _check(article)
    except BadRecord as error:
        return Rejected(file, place, str(error))
    return article


def require_utf8(text: str) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError:
        raise BadRecord(NOT_UTF8) from None


def _check(article: Article) -> None:
    if not (article.title or article.sections or article.pmid):
        raise BadRecord("it has no title, abstract or PMID")
    for name, text, limit in (
        ("title", article.title, limits.TITLE_CHARACTERS),
        ("abstract", article.abstract, limits.ABSTRACT_CHARACTERS),
    ):
        if len(text) > limit:
            raise BadRecord(f"its {name} has {len(text):,} characters, and the limit is {limit:,}")
