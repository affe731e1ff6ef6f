"""Bring part of a snapshot up to date, in far less time than a new one takes."""

import json
import sqlite3
from collections.abc import Iterable
from typing import Any

from acres_db.etl.database import Connection
from acres_db.etl.questions.exports import answer_html
from acres_db.etl.questions.store import ANSWER_TABLES, load_answer
from acres_db.etl.ranking import ranked_rows
from acres_db.etl.rows import any_of
from acres_db.etl.snapshot.copying import copy_rows, replace_rows
from acres_db.etl.snapshot.layout import TABLES

_CHANGING = ("comparisons", "corrections", "synonyms", *ANSWER_TABLES)


def patch_results(connection: Connection, snapshot: sqlite3.Connection, article_ids: Iterable[int]) -> None:
    """Copy again the results of these articles, and of the other reports of their studies, whose rank may change."""
    studies = f"SELECT study_id FROM articles WHERE article_id IN {any_of(article_ids)}"
    reports = {
        row[0]
        for row in connection.execute(f"SELECT article_id FROM articles WHERE study_id IN ({studies})").fetchall()
    }
    replace_rows(connection, snapshot, "comparisons", "article_id", reports, ranked_rows(connection, reports))
    replace_rows(connection, snapshot, "corrections", "article_id", reports)
    count = "SELECT count(*) FROM synonyms"
    if connection.execute(count).fetchall() != snapshot.execute(count).fetchall():
        snapshot.execute("DELETE FROM synonyms")
        copy_rows(connection, snapshot, "synonyms")


def patch_answers(connection: Connection, snapshot: sqlite3.Connection, question_ids: Iterable[int]) -> None:
    question_ids = set(question_ids)
    for table in ANSWER_TABLES:
        replace_rows(connection, snapshot, table, "question_id", question_ids)
    write_answer_pages(snapshot, question_ids)


def write_answer_pages(snapshot: sqlite3.Connection, question_ids: Iterable[int]) -> None:
    """Answers are drawn here, so that a published site needs none of the code that draws them."""
    for question_id in question_ids:
        html = answer_html(load_answer(snapshot, question_id), link=lambda article_id: f"../trial/{article_id}")
        snapshot.execute("INSERT OR REPLACE INTO answer_pages VALUES (?, ?)", [question_id, html])


def save_facts(snapshot: sqlite3.Connection, **facts: Any) -> None:
    """Store these facts, and the counts of rows, which would be too slow to take for each page."""

    def count(rows: str) -> int:
        return snapshot.execute(f"SELECT count(*) FROM {rows}").fetchone()[0]

    known = snapshot.execute("SELECT value FROM site_facts WHERE name = 'rows'").fetchone()
    facts["rows"] = json.loads(known[0]) if known else {}
    facts["rows"] |= {table: count(f'"{table}"') for table in (_CHANGING if known else TABLES)}
    facts["trusted"] = count("comparisons WHERE trusted = 1")
    facts["flagged"] = count("corrections WHERE abstract_changed = 1")
    rows = [(name, json.dumps(value)) for name, value in facts.items()]
    snapshot.executemany("INSERT OR REPLACE INTO site_facts VALUES (?, ?)", rows)
