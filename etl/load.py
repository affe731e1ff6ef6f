"""Write articles and all their rows in one transaction, so that the database only ever holds whole articles."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from acres_db.etl.corrections.anchors import relocate
from acres_db.etl.database import Connection, transaction
from acres_db.etl.ranking import invalidate
from acres_db.etl.rows import any_of_many, encode_rows, insert_encoded

RETRACTION_NOTICE_LINKS = ("RetractionOf", "RetractedandRepublishedFrom")
ARTICLE_TABLES = (
    "articles",
    "article_links",
    "sentences",
    "terms",
    "trial_reports",
    "ages",
    "conditions",
    "groups",
    "outcomes",
    "mentions",
    "results",
    "measurements",
    "contrasts",
    "effects",
)

_INSERT_TERMS = """
    INSERT INTO terms (article_id, term, weight)
    SELECT r.article_id, unnest(r.term), unnest(r.weight)
    FROM (
        SELECT unnest(from_json(batch, '[{"article_id": "BIGINT", "term": ["VARCHAR"], "weight": ["FLOAT"]}]')) AS r
        FROM unnest(?::VARCHAR[]) t(batch)
    )
"""
_CITED = "SELECT DISTINCT article_id FROM question_articles WHERE included"
_MARK_RETRACTED = """
    UPDATE articles SET retracted = true
    WHERE NOT retracted AND pmid IN (SELECT pmid FROM article_links WHERE list_contains(?, kind))
"""


@dataclass(frozen=True, slots=True)
class Prepared:
    """Some articles, ready to be written."""

    rows: dict[str, str]  # by table, encoded
    concepts: set[str]  # the names whose synonyms should find these articles
    failure: str | None = None


class Loader:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._known_concepts: set[str] = set()

    def load(self, prepared: Sequence[Prepared], remove: Collection[int] = ()) -> None:
        """Take out the articles in `remove`, be they deleted or replaced, and put the prepared ones in."""
        if not prepared and not remove:
            return
        connection = self._connection
        concepts = {name for some in prepared for name in some.concepts} - self._known_concepts
        with transaction(connection):
            if remove:
                invalidate(connection, remove)
                connection.execute(f"INSERT INTO revised_citations {_CITED} AND article_id IN {any_of_many(remove)}")
            for table in ARTICLE_TABLES:
                if remove:
                    connection.execute(f"DELETE FROM {table} WHERE article_id IN {any_of_many(remove)}")
                batches = [some.rows[table] for some in prepared if table in some.rows]
                if table == "terms":
                    connection.execute(_INSERT_TERMS, [batches])
                else:
                    insert_encoded(connection, table, batches)
            if concepts:
                from acres_db.etl.naming import synonym_rows

                insert_encoded(connection, "synonyms", [encode_rows(synonym_rows(concepts))], "OR IGNORE")
            relocate(connection)
            connection.execute(_MARK_RETRACTED, [list(RETRACTION_NOTICE_LINKS)])
            connection.execute("UPDATE acres_meta SET loaded_at = now() AT TIME ZONE 'UTC', studies_linked = false")
        self._known_concepts |= concepts
