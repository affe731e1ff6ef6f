"""Give all stored reports of one trial the same study_id."""

from acres_db.etl.database import Connection, transaction
from acres_db.etl.rows import encode_rows
from acres_db.linking import TELLING_TOTAL, Report, link_reports

# Only articles that have a registry id, an acronym, or their treatments and sizes in common can be linked.
_LINKABLE = """
    WITH arms AS (
        SELECT article_id, list(agents) FILTER (kind = 'active') AS agents, list(size) FILTER (size > 0) AS sizes
        FROM groups GROUP BY article_id
    ),
    keys AS (
        SELECT article_id, unnest(registry_ids || [
            acronym,
            groups_key::VARCHAR,
            CASE WHEN participants >= ? THEN participants || ' ' || list_min(agents) END
        ]) AS key
        FROM articles
        LEFT JOIN trial_reports USING (article_id)
        LEFT JOIN arms USING (article_id)
        WHERE design NOT IN ('meta-analysis', 'systematic review', 'review', 'guideline', 'animal or laboratory study')
    ),
    shared AS (SELECT article_id FROM keys WHERE key IS NOT NULL QUALIFY count(*) OVER (PARTITION BY key) > 1)
    SELECT
        article_id, design = 'randomized trial' AND NOT secondary_report, registry_ids, acronym, participants,
        groups_key, coalesce(sizes, []), coalesce(agents, []), coalesce(string_split(conditions, '; '), []), authors,
        title
    FROM articles
    SEMI JOIN shared USING (article_id)
    LEFT JOIN trial_reports USING (article_id)
    LEFT JOIN arms USING (article_id)
"""
_RELINK = """
    UPDATE articles SET study_id = linked.study_id
    FROM (
        SELECT article_id, coalesce(links.study_id, article_id) AS study_id
        FROM articles
        LEFT JOIN (
            SELECT unnest(from_json(?, '[{"article_id": "BIGINT", "study_id": "BIGINT"}]'), recursive := true)
        ) links USING (article_id)
    ) linked
    WHERE articles.article_id = linked.article_id AND articles.study_id <> linked.study_id
"""


def link_studies(connection: Connection) -> None:
    """Link afresh from all stored articles, so that the order in which they came does not matter."""
    if connection.execute("SELECT studies_linked FROM acres_meta").fetchall()[0][0]:
        return
    studies = link_reports([Report(*row) for row in connection.execute(_LINKABLE, [TELLING_TOTAL]).fetchall()])
    links = encode_rows({"article_id": article, "study_id": study} for article, study in studies.items())
    with transaction(connection):
        connection.execute(_RELINK, [links])
        connection.execute("UPDATE acres_meta SET studies_linked = true")
