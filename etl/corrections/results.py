"""The results that can be reviewed, and the keys by which a form or a sheet names one."""

from collections.abc import Mapping
from typing import Any

from acres_db.etl.corrections.anchors import SIDES, digest
from acres_db.etl.corrections.fields import shown_values
from acres_db.etl.database import Connection
from acres_db.etl.rows import Parameters, Row, fetch_dicts

_QUOTED = ("article_id", "sentence", "treatment_quote", "comparator_quote", "outcome", *SIDES)


def reviewable_results(connection: Connection, where: str, parameters: Parameters = None) -> list[Row]:
    """The rows of `comparisons`, and the rejected ones, that meet a condition. Each has its `result_key`."""
    corrections = {row["correction_id"]: row for row in fetch_dicts(connection, "SELECT * FROM corrections")}
    rows = fetch_dicts(
        connection,
        f"""
        SELECT * FROM (
            SELECT * FROM comparisons
            UNION ALL BY NAME
            SELECT *, action AS review FROM corrections WHERE action = 'reject'
        )
        WHERE {where}
        ORDER BY article_id, sentence_start, treatment_start, comparator_start, correction_id
        """,
        parameters,
    )
    results = [row | corrections.get(row["correction_id"], {}) for row in rows]
    return [result | {"result_key": result_key(result)} for result in results]


def result_key(result: Mapping[str, Any]) -> str:
    """Made from the quoted text. A reviewed result keeps the key that it had when it was extracted."""
    if result.get("result_key"):
        return result["result_key"]
    places = [(result.get(f"{side}_start") or 0) - (result.get("sentence_start") or 0) for side in SIDES]
    return "r" + digest(repr([[result.get(name) for name in _QUOTED], places]))[:12]


def version(result: Mapping[str, Any]) -> str:
    """Changes with any value, so that a stale form or sheet cannot undo a later correction."""
    return digest(repr(shown_values(result)))[:8]


def ticket(result: Mapping[str, Any]) -> str:
    """Names a result as it now stands."""
    return f"{result_key(result)}-{version(result)}"
