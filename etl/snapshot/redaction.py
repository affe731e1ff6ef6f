"""Take out of a private copy of the database what a published site must not hold."""

from acres_db.etl.database import Connection

QUOTED_SHARE = 0.5  # of an abstract's characters, over all quotations from it
QUOTED_CHARACTERS = 1000

# Sentences are kept in this order until the article's allowance is spent.
_QUOTABLE = f"""
    CREATE TEMPORARY TABLE quotable AS
    WITH wanted AS (
        SELECT article_id, sentence, (NOT trusted)::INT * 2 + (NOT is_primary)::INT AS need FROM comparisons
        UNION ALL SELECT article_id, sentence, 4 FROM findings
        UNION ALL SELECT article_id, sentence, 5 FROM summary_sentences
        UNION ALL SELECT article_id, sentence, 6 FROM results
    )
    SELECT article_id, sentence
    FROM (SELECT article_id, sentence, min(need) AS need FROM wanted WHERE sentence IS NOT NULL GROUP BY ALL)
    JOIN (
        SELECT article_id, least(length(abstract) * {QUOTED_SHARE}, {QUOTED_CHARACTERS}) AS allowance FROM articles
    ) USING (article_id)
    WHERE length(sentence) <= allowance
    QUALIFY sum(length(sentence)) OVER (PARTITION BY article_id ORDER BY need, length(sentence), sentence) <= allowance
"""
_BEYOND_ALLOWANCE = "NOT EXISTS (FROM quotable q WHERE q.article_id = t.article_id AND q.sentence = t.sentence)"


def redact(connection: Connection, *, abstracts: bool, reviewers: bool) -> None:
    if reviewers:  # the name is a login name unless one was given, and a note is written for colleagues
        connection.execute("UPDATE corrections SET reviewer = 'a reviewer', note = NULL")
    if abstracts:
        connection.execute(_QUOTABLE)
        for table, nothing in (("results", "''"), ("corrections", "''"), ("findings", "NULL")):
            connection.execute(f"UPDATE {table} t SET sentence = {nothing} WHERE {_BEYOND_ALLOWANCE}")
        connection.execute(f"DELETE FROM summary_sentences t WHERE {_BEYOND_ALLOWANCE}")
        connection.execute("UPDATE articles SET abstract = ''")
