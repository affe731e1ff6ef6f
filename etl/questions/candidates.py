"""Load what the database knows of the articles that a search found."""

import re
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from acres_db.answers.answer import Source
from acres_db.answers.candidate import TRIAL, Arm, Candidate, NamedOutcome
from acres_db.article import Article
from acres_db.etl.database import Connection
from acres_db.etl.questions.retrieval import Hit
from acres_db.etl.rows import Row, any_of, fetch_dicts
from acres_db.etl.stored import stored_articles
from acres_db.text.document import Document

_COLLECTIVE = r"^The | (?:Investigators|Collaborat|(?:Study |Trial |Research |Working )?Group).*"
_LONGEST_NAME = 19  # so that the year too fits beside a forest plot
_APPRAISAL = "study_id, acronym, quality, quality_reasons, retracted, secondary_report, noninferiority"
_RESULTS = """
    article_id, outcome, outcome_name, polarity, orientation, is_primary, sort_level, timepoint, timepoint_days,
    subgroup, analysis, treatment, comparator, comparator_role, comparator_kind,
    treatment_events, treatment_total, treatment_risk, comparator_events, comparator_total, comparator_risk,
    arr, arr_low, arr_high, nnt, nnh, nnt_interval,
    altman_interval(-arr_high, -arr_low) AS reversed_nnt_interval, interval_approximate, significant, independent,
    reported_kind, reported_value, reported_low, reported_high, reported_p, confidence, sentence, review
"""


def load_candidates(connection: Connection, hits: Mapping[int, Hit]) -> list[Candidate]:
    """In the order of `hits`. Results are read only through `comparisons`, so that corrections win."""
    if not hits:
        return []
    wanted = f"article_id IN {any_of(hits)}"

    def by_article(table: str, columns: str, order: str) -> dict[int, list[Any]]:
        found = defaultdict(list)
        sql = f"SELECT article_id, {columns} FROM {table} WHERE {wanted} ORDER BY article_id, {order}"
        for article_id, *values in connection.execute(sql).fetchall():
            found[article_id].append(values if len(values) > 1 else values[0])
        return found

    articles = stored_articles(connection, hits)
    classes = by_article("sentences", "sentence_class", "position")
    conditions = by_article("conditions", "words", "condition_id")
    arms = by_article("groups", "words, role", "group_id")
    outcomes = by_article("outcomes", "words, orientation, is_primary", "outcome_id")
    rejected = by_article("(FROM corrections WHERE action = 'reject' AND sentence IS NOT NULL)", "sentence", "sentence")
    candidates = {}
    sql = f"SELECT article_id, design, participants, sort_level, {_APPRAISAL} FROM articles WHERE {wanted}"
    rows = fetch_dicts(connection, sql)
    sql = f"FROM studies WHERE study_id IN {any_of(row['study_id'] for row in rows)}"
    studies = {study["study_id"]: study for study in fetch_dicts(connection, sql)}
    for row in rows:
        key, study = row["article_id"], studies[row["study_id"]]
        row["acronym"] = row["acronym"] or study["acronym"]
        candidates[key] = Candidate(
            source=_source(articles[key], row, conditions[key], hits[key].score),
            met=hits[key].met,
            document=Document(articles[key]),
            **{name: row[name] for name in _APPRAISAL.split(", ")},
            main_report=key == study["main_article_id"],
            study_size=study["participants"] or 0,
            sentence_classes=classes[key],
            conditions=conditions[key],
            rejected_sentences=rejected[key],
            arms=[Arm(*arm) for arm in arms[key]],
            outcomes=[NamedOutcome(*outcome) for outcome in outcomes[key]],
        )
    for row in fetch_dicts(connection, f"SELECT {_RESULTS} FROM comparisons WHERE {wanted} ORDER BY comparison_id"):
        candidates[row["article_id"]].comparisons.append(row)
    return [candidates[key] for key in hits]


def _source(article: Article, row: Row, conditions: Iterable[str], score: float) -> Source:
    return Source(
        article_id=row["article_id"],
        pmid=article.pmid,
        title=article.title,
        label=_label(article, row),
        design=row["design"],
        level=row["sort_level"],
        authors="; ".join(article.authors) or None,
        journal=article.journal,
        year=article.year,
        volume=article.volume,
        issue=article.issue,
        pages=article.pages,
        doi=article.doi,
        population="; ".join(conditions) or None,
        participants=row["participants"],
        score=score,
    )


def _label(article: Article, row: Row) -> str:
    name = row["acronym"] if row["design"] == TRIAL else None
    if not name and article.authors:
        name = re.sub(r",.*| [A-Z.]{1,6}(?: Jr| \d\w\w)?$", "", article.authors[0])
        name = textwrap.shorten(re.sub(_COLLECTIVE, "", name) or name, _LONGEST_NAME, placeholder="")
    if name:
        return f"{name} {article.year or ''}".strip()
    return f"PMID {article.pmid}" if article.pmid else f"Article {row['article_id']}"
