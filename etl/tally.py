"""The account of an ingest: every record read is in exactly one of its counts."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from acres_db.etl.readers import Rejected, Skipped


@dataclass
class Tally:
    read: int = 0
    stored: int = 0
    replaced: int = 0
    unchanged: int = 0
    kept: int = 0  # a poorer or older copy of a stored article
    filtered: int = 0
    rejected: list[Rejected] = field(default_factory=list)

    # These overlap with the counts above, or are not records.
    without_abstract: int = 0
    fetchable: int = 0  # without an abstract that PubMed may have
    deleted: int = 0
    deletions_ignored: int = 0  # of articles, or versions, that are not stored
    not_analysed: list[str] = field(default_factory=list)
    skipped_files: list[Skipped] = field(default_factory=list)
    changed_answers: list[str] = field(default_factory=list)
    complete: bool = False  # all that is counted has been written

    def counts(self) -> dict[str, int]:
        return {
            "read": self.read,
            "stored": self.stored,
            "replaced": self.replaced,
            "unchanged": self.unchanged,
            "poorer_copies": self.kept,
            "filtered_out": self.filtered,
            "without_abstract": self.without_abstract,
            "rejected": len(self.rejected),
            "deleted": self.deleted,
            "deletions_not_applicable": self.deletions_ignored,
        }

    def __str__(self) -> str:
        always = ("read", "stored", "replaced", "without_abstract", "rejected")
        shown = {name: count for name, count in self.counts().items() if count or name in always}
        return ", ".join(f"{count:,} {name.replace('_', ' ')}" for name, count in shown.items())
