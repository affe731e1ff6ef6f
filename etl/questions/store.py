"""Save an answer in the question tables, and read it back from DuckDB or from the site's SQLite snapshot."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, fields
from typing import Any, TypeVar

from acres_db.answers.answer import Answer, Finding, Pooled, Recommendation, Source
from acres_db.errors import AcresError
from acres_db.etl.rows import Row, fetch_dicts, insert_rows

ANSWER_TABLES = (
    "questions",
    "question_choices",
    "question_articles",
    "summary_sentences",
    "recommendations",
    "findings",
    "pooled_results",
)

Connection = Any  # of DuckDB; the functions that only read also take one of sqlite3
Record = TypeVar("Record", Answer, Source, Recommendation, Finding, Pooled)

_NESTED = {"articles", "excluded_articles", "recommendations", "summary", "reasons", "findings", "harms", "pooled"}


@dataclass(frozen=True, slots=True)
class Choices:
    """The PMIDs given with --pmid and with --exclude."""

    pmids: frozenset[int] = frozenset()
    exclude: frozenset[int] = frozenset()


def columns_of(record: Answer | Source | Recommendation | Finding | Pooled) -> Row:
    return {field.name: getattr(record, field.name) for field in fields(record) if field.name not in _NESTED}


def save_answer(connection: Connection, answer: Answer, choices: Choices) -> None:
    """Replace the question's rows. Call it inside a transaction."""
    sources = (*answer.articles, *answer.excluded_articles)
    numbered = list(enumerate(answer.recommendations, 1))
    counts = {"found": answer.found, "included": answer.included, "excluded": answer.excluded}
    tables: dict[str, list[Row]] = {
        "questions": [columns_of(answer) | counts],
        "question_choices": [
            {"pmid": pmid, "included": included}
            for pmids, included in ((choices.pmids, True), (choices.exclude, False))
            for pmid in pmids
        ],
        "question_articles": [
            columns_of(source) | {"rank": rank, "included": source.reason is None}
            for rank, source in enumerate(sources, 1)
        ],
        "summary_sentences": [
            {"article_id": source.article_id, "pmid": source.pmid, "position": position, "sentence": sentence}
            for source in sources
            for position, sentence in enumerate(source.summary, 1)
        ],
        "recommendations": [
            columns_of(advice) | {"position": number, "reasons": "\n".join(advice.reasons)}
            for number, advice in numbered
        ],
        "findings": [
            columns_of(finding) | {"recommendation": number, "position": at, "is_harm": at > len(advice.findings)}
            for number, advice in numbered
            for at, finding in enumerate((*advice.findings, *advice.harms), 1)
        ],
        "pooled_results": [
            columns_of(advice.pooled) | {"recommendation": number} for number, advice in numbered if advice.pooled
        ],
    }
    delete_answers(connection, [answer.question_id])
    for table, rows in tables.items():
        insert_rows(connection, table, [row | {"question_id": answer.question_id} for row in rows])


def delete_answers(connection: Connection, question_ids: Collection[int]) -> None:
    for question_id in question_ids:
        for table in ANSWER_TABLES:
            connection.execute(f"DELETE FROM {table} WHERE question_id = {question_id:d}")


def load_choices(connection: Connection, question_id: int) -> Choices:
    rows = _rows(connection, "question_choices", question_id, "pmid")
    return Choices(*(frozenset(row["pmid"] for row in rows if row["included"] == side) for side in (True, False)))


def load_question(connection: Connection, question_id: int) -> Row:
    rows = _rows(connection, "questions", question_id, "question_id")
    if not rows:
        raise AcresError(f"There is no question {question_id}. `acres questions` lists those that are saved.")
    return rows[0]


def load_answer(connection: Connection, question_id: int) -> Answer:
    question = load_question(connection, question_id)
    summaries = defaultdict(list)
    for row in _rows(connection, "summary_sentences", question_id, "position"):
        summaries[row["article_id"]].append(row["sentence"])
    sources = [
        _build(Source, row, summary=tuple(summaries[row["article_id"]]))
        for row in _rows(connection, "question_articles", question_id, "rank")
    ]
    findings = defaultdict(list)
    for row in _rows(connection, "findings", question_id, "position"):
        finding = _build(Finding, row, interval_approximate=bool(row["interval_approximate"]))
        findings[row["recommendation"], bool(row["is_harm"])].append(finding)
    pooled = {
        row["recommendation"]: _build(Pooled, row)
        for row in _rows(connection, "pooled_results", question_id, "recommendation")
    }
    recommendations = tuple(
        _build(
            Recommendation,
            row,
            reasons=tuple(row["reasons"].splitlines()),
            findings=tuple(findings[row["position"], False]),
            harms=tuple(findings[row["position"], True]),
            pooled=pooled.get(row["position"]),
        )
        for row in _rows(connection, "recommendations", question_id, "position")
    )
    return _build(
        Answer,
        question,
        articles=tuple(source for source in sources if source.reason is None),
        excluded_articles=tuple(source for source in sources if source.reason is not None),
        recommendations=recommendations,
    )


def _rows(connection: Connection, table: str, question_id: int, order: str) -> list[Row]:
    return fetch_dicts(connection, f"SELECT * FROM {table} WHERE question_id = {question_id:d} ORDER BY {order}", ())


def _build(kind: type[Record], row: Row, **nested: Any) -> Record:
    return kind(**{field.name: row[field.name] for field in fields(kind) if field.name in row} | nested)
