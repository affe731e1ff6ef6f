"""A bibliographic record, whatever format it was read from."""

from dataclasses import dataclass

# From the format that keeps least of a record to the one that keeps most.
FORMATS = ("pmid-list", "plain-text", "table", "abstract-text", "ris", "nbib", "pubmed-xml")


@dataclass(frozen=True, slots=True)
class Section:
    label: str | None
    text: str

    @property
    def line(self) -> str:
        return f"{self.label}: {self.text}" if self.label else self.text


@dataclass(frozen=True, slots=True)
class Link:
    """A pointer to another record, such as its retraction notice."""

    kind: str  # NLM's RefType: RetractionIn, RetractionOf, ErratumIn, ExpressionOfConcernIn...
    pmid: int | None


@dataclass(frozen=True, slots=True)
class Article:
    title: str
    sections: tuple[Section, ...] = ()
    pmid: int | None = None
    version: int = 1
    doi: str | None = None
    authors: tuple[str, ...] = ()
    journal: str | None = None
    year: int | None = None
    publication_types: tuple[str, ...] = ()
    mesh: tuple[str, ...] = ()
    registry_ids: tuple[str, ...] = ()
    links: tuple[Link, ...] = ()
    copyright: str | None = None
    volume: str | None = None
    issue: str | None = None
    pages: str | None = None
    revised: str | None = None  # the day NLM last revised the record, as YYYY-MM-DD
    format: str = "pubmed-xml"  # one of FORMATS

    @property
    def abstract(self) -> str:
        """The text that is stored, and that every offset points into: one line a section."""
        return "\n".join(section.line for section in self.sections)

    @property
    def retracted(self) -> bool:
        """Exports from outside PubMed often show it only by the publisher's mark on the title."""
        return (
            any(
                name.casefold() in ("retracted publication", "retracted", "tombstone")
                for name in self.publication_types
            )
            or any(link.kind in ("RetractionIn", "RetractedandRepublishedIn") for link in self.links)
            or self.title.upper().startswith(("RETRACTED:", "RETRACTED ARTICLE:", "[RETRACTED]"))
        )
