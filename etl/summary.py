"""Gather all that is known of one trial, as plain data."""

from acres_db.errors import AcresError
from acres_db.etl.database import Connection
from acres_db.etl.rows import Row, fetch_dicts

_ARTICLE = """
    SELECT
        article_id, pmid, doi, title, authors, journal, year, registry_ids, retracted, study_id, acronym, design,
        cluster, crossover, noninferiority, secondary_report, quality, quality_reasons, sort_level,
        randomized, follow_up, follow_up_days, abstract <> '' AS has_abstract
    FROM articles LEFT JOIN trial_reports USING (article_id)
    WHERE article_id = $1
"""
_PARTS = {
    "ages": """SELECT kind, value, unit FROM ages WHERE article_id = $1
        ORDER BY list_position(['min', 'max', 'mean', 'median'], kind)""",
    "conditions": "SELECT condition_id, words, name FROM conditions WHERE article_id = $1 ORDER BY 1",
    "groups": "SELECT group_id, words, name, drug_classes, role, size FROM groups WHERE article_id = $1 ORDER BY 1",
    "outcomes": """SELECT outcome_id, words, name, polarity, orientation, is_primary, sort_level
        FROM outcomes WHERE article_id = $1 ORDER BY 1""",
    "comparisons": """SELECT
            COLUMNS(lambda name: name NOT LIKE '%_terms'),
            CASE WHEN arr > 0 THEN treatment WHEN arr < 0 THEN comparator END AS better,
            CASE WHEN arr > 0 THEN comparator WHEN arr < 0 THEN treatment END AS worse
        FROM comparisons WHERE article_id = $1 ORDER BY sentence_start, treatment_start, comparison_id""",
    "unpaired_effects": """SELECT
            outcome_id, outcome, timepoint, subgroup, kind, value, low, high, level, p, words, sentence
        FROM reported_effects WHERE article_id = $1 AND contrast_id IS NULL ORDER BY effect_id""",
    "other_reports": """SELECT article_id, pmid, year, title FROM articles
        WHERE study_id = (SELECT study_id FROM articles WHERE article_id = $1) AND article_id <> $1
        ORDER BY year, article_id""",
}


def find_article(connection: Connection, identifier: str) -> int:
    """The article with this PMID, article_id or DOI."""
    identifier = identifier.strip()
    if identifier.isdecimal() and len(identifier) < 18:
        sql = "SELECT article_id FROM articles WHERE $1 IN (pmid, article_id) ORDER BY pmid = $1 DESC"
        found = connection.execute(sql, [int(identifier)]).fetchall()
        hint = f" `acres fetch --pmid {identifier}` gets it from PubMed."
    else:
        sql = "SELECT article_id FROM articles WHERE doi = ? ORDER BY article_id"
        found = connection.execute(sql, [identifier.lower()]).fetchall()
        hint = " Give a PMID, an article_id or a DOI."
    if not found:
        raise AcresError(f"There is no article {identifier} in the database.{hint}")
    return found[0][0]


def trial_summary(connection: Connection, article_id: int) -> Row:
    [article] = fetch_dicts(connection, _ARTICLE, [article_id])
    return article | {part: fetch_dicts(connection, sql, [article_id]) for part, sql in _PARTS.items()}
