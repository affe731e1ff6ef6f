"""Keep the copy of `ranked_comparisons` that makes named queries fast, and tell when it cannot be used."""

from collections.abc import Iterable, Iterator

from acres_db.etl.database import Connection, transaction
from acres_db.etl.rows import any_of

_ARTICLES_AT_ONCE = 30_000

# The loader clears the fingerprint of an article that it replaces. These catch every other kind of change.
_HASHES = """
    SELECT article_id, hash(
        article_id, study_id, year, design, retracted, secondary_report, cluster, crossover, noninferiority
    ) AS row_hash FROM articles
    UNION ALL SELECT article_id, hash(measurement_id, group_id, events, total, percent) FROM measurements
    UNION ALL SELECT article_id, hash(contrast_id, first_group_id, second_group_id, confidence) FROM contrasts
    UNION ALL SELECT article_id, hash(outcome_id, polarity) FROM outcomes
    UNION ALL SELECT article_id, hash(c) FROM corrections c
"""
_CHANGED = f"""
    CREATE OR REPLACE TEMP TABLE changed AS
    SELECT article_id, now.fingerprint, articles.study_id, saved.study_id AS old_study_id
    FROM (SELECT article_id, sum(row_hash) AS fingerprint FROM ({_HASHES}) GROUP BY article_id) now
    FULL JOIN ranking_fingerprints saved USING (article_id)
    LEFT JOIN articles USING (article_id)
    WHERE now.fingerprint IS DISTINCT FROM saved.fingerprint
"""
_STUDIES = "(SELECT study_id FROM changed UNION SELECT old_study_id FROM changed)"
_REPORTS = f"""
    SELECT list(article_id) FROM articles
    WHERE study_id IN {_STUDIES}
        AND article_id IN (SELECT article_id FROM contrasts UNION SELECT article_id FROM corrections)
    GROUP BY study_id ORDER BY study_id
"""


def cache_is_current(connection: Connection) -> bool:
    sql = f"""SELECT (SELECT sum(row_hash) FROM ({_HASHES})) IS NOT DISTINCT FROM sum(fingerprint)
        AND count(*) FILTER (fingerprint = 0) = 0 FROM ranking_fingerprints"""
    return connection.execute(sql).fetchall()[0][0]


def invalidate(connection: Connection, article_ids: Iterable[int]) -> None:
    connection.execute(f"UPDATE ranking_fingerprints SET fingerprint = 0 WHERE article_id IN {any_of(article_ids)}")


def refresh_cache(connection: Connection) -> None:
    """Rank again the studies that have changed."""
    if cache_is_current(connection):
        return
    with transaction(connection):
        connection.execute(_CHANGED)
        connection.execute(f"DELETE FROM ranking_cache WHERE study_id IN {_STUDIES}")
        for article_ids in _whole_studies(connection):
            connection.execute(f"INSERT INTO ranking_cache FROM {ranked_rows(connection, article_ids)}")
        connection.execute("DELETE FROM ranking_fingerprints WHERE article_id IN (SELECT article_id FROM changed)")
        connection.execute(
            "INSERT INTO ranking_fingerprints BY NAME SELECT * EXCLUDE old_study_id FROM changed WHERE fingerprint > 0"
        )
        connection.execute("DROP TABLE changed")


def ranked_rows(connection: Connection, article_ids: Iterable[int]) -> str:
    """A subquery for the rows of `ranked_comparisons` from these articles, which must make up whole studies.

    No filter gets through the view's windows, so its SQL is run on those articles' comparisons alone.
    """
    [(view,)] = connection.execute("SELECT sql FROM duckdb_views() WHERE view_name = 'ranked_comparisons'").fetchall()
    return f"""(
        WITH comparisons AS MATERIALIZED (FROM main.comparisons WHERE article_id IN {any_of(article_ids)})
        FROM ({view.partition(" AS ")[2].strip().removesuffix(";")})
    )"""


def _whole_studies(connection: Connection) -> Iterator[list[int]]:
    article_ids: list[int] = []
    for (reports,) in connection.execute(_REPORTS).fetchall():
        article_ids += reports
        if len(article_ids) >= _ARTICLES_AT_ONCE:
            yield article_ids
            article_ids = []
    if article_ids:
        yield article_ids
