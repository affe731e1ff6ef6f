"""What a reader yields besides articles."""

from dataclasses import dataclass

from acres_db.article import Article


@dataclass(frozen=True, slots=True)
class Deletion:
    """NLM has withdrawn this version of a record."""

    pmid: int
    version: int = 1


@dataclass(frozen=True, slots=True)
class Rejected:
    file: str
    place: str
    reason: str

    def __str__(self) -> str:
        return f"{self.file}, {self.place}: {self.reason}"


Record = Article | Deletion | Rejected


class BadRecord(Exception):
    """One record cannot be used. Those after it can."""


class BadFile(Exception):
    """The file cannot be read, or not beyond this point."""
