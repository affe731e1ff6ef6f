"""Find the header of a table, and make an article of each row under it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from acres_db.article import Article
from acres_db.etl.readers import fields
from acres_db.etl.readers.authors import split_authors
from acres_db.etl.readers.markup import plain_text
from acres_db.etl.readers.records import BadFile, BadRecord, Record

HEADER_SEARCH_ROWS = 50

# Headings in lower case without spaces or punctuation, the preferred one first.
_HEADINGS = {
    "title": "title articletitle documenttitle primarytitle papertitle studytitle titles ti t1",
    "abstract": "abstract abstractnote abstracttext articleabstract notesabstract abstracts ab n2 summary",
    "pmid": "pmid pubmedid medlinepmid pubmedidentifier pmids pubmed pm",
    "doi": "doi di do",
    "authors": "authors author authornames authorlist au",
    "journal": "journalabbreviation journal journalbook journalname"
    " sourcetitle publicationtitle secondarytitle source so",
    "year": "year publicationyear publishedyear pubyear py publicationdate dateofpublication date",
    "types": "publicationtypes publicationtype documenttype pt",
    "mesh": "mesh meshterms meshheadings",
    "registry": "clinicaltrialnumbers ctgovid nctid nctnumber",
    "volume": "volume vl",
    "issue": "issue",
    "pages": "pages firstpage pagestart startpage",
    "url": "url link",
    "extra": "extra",
}
_MISSING = re.compile(r"|0(?:[.,]0+)?|#?n/?a|<na>|nan|null|none|[-–—?.]", re.IGNORECASE)
_SUM = re.compile(r"(?:grand |sub)?(?:totals?|sum|count)\W*\d*", re.IGNORECASE)
_EXPONENT = re.compile(r"([1-9])(?:[.,](\d+))?e\+?0?(\d)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Header:
    row: int  # from 0
    names: tuple[str, ...]
    columns: dict[str, int]

    @property
    def has_text(self) -> bool:
        return "title" in self.columns or "abstract" in self.columns


def find_header(rows: Iterable[Sequence[str]]) -> Header | None:
    """The row that names most columns, since titles and notes may stand above it."""
    headers = []
    for at, row in zip(range(HEADER_SEARCH_ROWS), rows, strict=False):
        names = _names(row)
        columns = {
            field: names.index(found)
            for field, headings in _HEADINGS.items()
            if (found := next((heading for heading in headings.split() if heading in names), None))
        }
        is_citation = "title" in columns and ("doi" in columns or {"authors", "journal"} <= columns.keys())
        if "pmid" in columns or is_citation or ("abstract" in columns and sum(map(bool, names)) > 1):
            headers.append(Header(at, names, columns))
    return max(headers, key=lambda header: len(header.columns), default=None)


def read_rows(header: Header, rows: Iterable[tuple[str, Sequence[str] | BadRecord]], file: str) -> Iterator[Record]:
    """`rows` gives each row's place with its cells, or with why it could not be split into cells."""
    for field in ("title", "abstract", "pmid"):
        if field in header.columns and header.names.count(name := header.names[header.columns[field]]) > 1:
            raise BadFile(f"it has more than one column headed {name!r}; rename or remove all but one")
    for place, row in rows:
        if isinstance(row, BadRecord) or not _is_filler(header, row):
            yield fields.checked(file, place, _article, header, row)


def _names(row: Sequence[str]) -> tuple[str, ...]:
    return tuple(re.sub(r"[\W_]+", "", cell[:60].casefold()) for cell in row)


def _is_filler(header: Header, row: Sequence[str]) -> bool:
    """A blank row, a rule, or the header again where two files were joined."""
    return not any(re.search(r"\w", cell) for cell in row) or (
        _names(row[:1]) == header.names[:1] and _names(row) == header.names
    )


def _article(header: Header, row: Sequence[str] | BadRecord) -> Article:
    if isinstance(row, BadRecord):
        raise row
    cells = dict.fromkeys(_HEADINGS, "")
    cells.update((field, plain_text(row[at])) for field, at in header.columns.items() if at < len(row))
    cells = {field: "" if _MISSING.fullmatch(cell) else cell for field, cell in cells.items()}
    pmid = _pmid(cells["pmid"]) if cells["pmid"] else _pmid_elsewhere(cells)
    if not header.has_text:
        return Article("", pmid=pmid, format="pmid-list")
    if len(header.columns) > 2 and cells["title"] and sum(map(bool, cells.values())) == 1:
        raise BadRecord(f"it has nothing but the words {cells['title'][:40]!r}")
    if not pmid and len(cells["abstract"]) < 20 and _SUM.fullmatch(cells["title"]):
        raise BadRecord("it is a row of totals")
    abstract, notice = fields.split_copyright(cells["abstract"])
    sections = fields.split_sections([abstract])
    return Article(
        title=cells["title"],
        sections=sections,
        pmid=pmid,
        doi=fields.find_doi(cells["doi"], cells["url"] if "doi.org/" in cells["url"] else None),
        authors=split_authors(cells["authors"]),
        journal=cells["journal"] or None,
        year=fields.find_year(re.sub(r"^([12])[,. \xa0\u202f'](\d{3})\b", r"\1\2", cells["year"])),
        publication_types=fields.distinct(fields.split_types(cells["types"])),
        mesh=fields.distinct(map(fields.mesh_descriptor, cells["mesh"].split(";"))),
        registry_ids=fields.find_registry_ids(cells["title"], sections, fields.registry_ids_in(cells["registry"])),
        copyright=notice,
        volume=_whole(cells["volume"]),
        issue=_whole(cells["issue"]),
        pages=_whole(cells["pages"]),
        format="table",
    )


def _pmid(cell: str) -> int:
    if found := _EXPONENT.fullmatch(cell):
        digits, length = found[1] + (found[2] or ""), int(found[3]) + 1
        if len(digits) < length or digits[length:].strip("0"):
            raise BadRecord(
                f"the spreadsheet has rounded its PMID to {cell}; format that column as text and save again"
            )
        cell = digits[:length]
    return fields.parse_pmid(cell.removeprefix("=").strip('"'))


def _pmid_elsewhere(cells: dict[str, str]) -> int | None:
    """Zotero keeps the PMID in its Extra column."""
    noted = re.search(r"\bPMID: ?(\d+)", cells["extra"])
    return fields.optional_pmid(noted[1] if noted else cells["url"] if "pubmed" in cells["url"] else None)


def _whole(cell: str) -> str | None:
    return re.sub(r"^(\d+)[.,]00?$", r"\1", cell) or None
