"""The Python API for clinical questions. `db` is a path; None means ACRES_DB, or else evidence.duckdb."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from acres_db.answers.answer import Answer
from acres_db.answers.changes import describe_changes
from acres_db.etl.database import open_database, transaction
from acres_db.etl.questions import asking
from acres_db.etl.questions.exports import check_format, render
from acres_db.etl.questions.exports.records import answer_record, evidence_table, recommendations_table
from acres_db.etl.questions.store import delete_answers, load_answer, load_question
from acres_db.etl.rows import Table, fetch_table
from acres_db.location import DatabasePath

if TYPE_CHECKING:
    import pandas as pd

_QUESTIONS = """
SELECT q.question_id, q.question, r.verdict, r.sor_grade, q.included, q.answered_at
FROM questions q LEFT JOIN recommendations r ON r.question_id = q.question_id AND r.position = 1
ORDER BY q.question_id
"""


def ask(
    question: str, *, pmids: Iterable[int] = (), exclude: Iterable[int] = (), db: DatabasePath = None
) -> pd.DataFrame:
    """The recommendations, closest first. `attrs` holds the rest of the answer, as in JSON, and `changes`."""
    with open_database(db, write=True) as connection:
        answer, changes = asking.ask(connection, question, map(int, pmids), map(int, exclude))
    frame = recommendations_table(answer).to_frame()
    frame.attrs.update(answer_record(answer), changes=changes)
    return frame


def questions(*, delete: Iterable[int] = (), db: DatabasePath = None) -> pd.DataFrame:
    """The saved questions, after deleting those given."""
    return questions_table(db, list(delete)).to_frame()


def export(question_id: int, output: str | os.PathLike[str] | None = None, *, db: DatabasePath = None) -> pd.DataFrame:
    """The evidence table, also written to `output` if given. `attrs["changes"]` says how the saved answer differs."""
    answer, changes = export_answer(db, question_id, Path(output) if output else None)
    frame = evidence_table(answer).to_frame()
    frame.attrs["changes"] = changes
    return frame


def questions_table(db: DatabasePath, delete: list[int]) -> Table:
    with open_database(db, write=bool(delete)) as connection:
        for question_id in delete:
            load_question(connection, question_id)
        if delete:
            with transaction(connection):
                delete_answers(connection, delete)
        return fetch_table(connection, _QUESTIONS)


def export_answer(db: DatabasePath, question_id: int, output: Path | None) -> tuple[Answer, list[str]]:
    """The question is answered afresh, so that no export misses a correction or a retraction."""
    extension = output.suffix.lower().removeprefix(".") if output else ""
    if output:
        check_format(extension)
    with open_database(db) as connection:
        saved, answer = load_answer(connection, question_id), asking.current_answer(connection, question_id)
    if output:
        output.write_bytes(render(answer, extension))
    return answer, describe_changes(saved, answer)
