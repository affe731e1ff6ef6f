"""Read bibliographic files of any supported format as a stream of articles, deletions and rejected records."""

from acres_db.etl.readers.reading import Skipped, find_sources, read, read_source
from acres_db.etl.readers.records import Deletion, Record, Rejected
from acres_db.etl.readers.source import Source

__all__ = ["Deletion", "Record", "Rejected", "Skipped", "Source", "find_sources", "read", "read_source"]
