"""Store reviewers' decisions, all or none."""

import getpass
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

from acres_db.errors import AcresError
from acres_db.etl.corrections.anchors import SIDES
from acres_db.etl.corrections.drafting import added, edited, quoted, same_figure
from acres_db.etl.corrections.fields import FIGURES, Field, read_values
from acres_db.etl.corrections.results import result_key, reviewable_results, version
from acres_db.etl.database import Connection, transaction
from acres_db.etl.naming import concepts_in, synonym_rows
from acres_db.etl.rows import Row, any_of, encode_rows, fetch_dicts, insert_encoded, insert_rows

ACTIONS = ("confirm", "edit", "reject", "add", "undo")
_REVIEWER = Field("reviewer", "The reviewer's name", required=True)
_NOTE = Field("note", "The note")
_MOST_PROBLEMS = 20


@dataclass(frozen=True)
class Decision:
    action: str  # one of ACTIONS
    article_id: int
    ticket: str = ""  # the result as the reviewer saw it; not needed to add one
    values: Mapping[str, str] = field(default_factory=dict)  # as typed, by the names of FIELDS
    sentence: str = ""  # of a new result
    note: str = ""
    place: str = ""  # where it was written, for messages


def default_reviewer() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return ""


def save_decisions(connection: Connection, decisions: Sequence[Decision], reviewer: str) -> list[Row]:
    """Returns what was done, a row for each result: `done` is the action, or "carried over"."""
    signature = {
        "reviewer": _REVIEWER.read(reviewer),
        "reviewed_at": datetime.now(UTC).replace(tzinfo=None, microsecond=0),
    }
    batch = _Batch(connection, {decision.article_id for decision in decisions})
    problems = []
    for decision in decisions:
        try:
            batch.decide(decision)
        except AcresError as error:
            problems.append(f"{decision.place}: {error}" if decision.place else str(error))
    if problems:
        raise refusal(problems)
    batch.carry_over()
    rows = [row | signature for row in batch.rows.values()]
    _store(connection, rows)
    return rows


def refusal(problems: list[str]) -> AcresError:
    more = [f"and {len(problems) - _MOST_PROBLEMS} more."] if len(problems) > _MOST_PROBLEMS else []
    return AcresError("\n".join([*problems[:_MOST_PROBLEMS], *more, "Nothing was saved."]))


class _Batch:
    """Works out the corrections that a set of decisions comes to, without writing any."""

    def __init__(self, connection: Connection, article_ids: set[int]) -> None:
        self.connection = connection
        where = f"article_id IN {any_of(article_ids)}"
        articles = fetch_dicts(connection, f"SELECT article_id, pmid, doi, abstract FROM articles WHERE {where}")
        self.articles = {article["article_id"]: article for article in articles}
        self.results: dict[int, dict[str, Row]] = defaultdict(dict)
        for result in reviewable_results(connection, where):
            self.results[result["article_id"]][result["result_key"]] = result
        self.rows: dict[str, Row] = {}
        self.edits: list[tuple[Row, Row]] = []

    def decide(self, decision: Decision) -> None:
        if decision.action not in ACTIONS:
            raise AcresError(f"The action must be one of {', '.join(ACTIONS)}, not “{decision.action}”.")
        if decision.article_id not in self.articles:
            raise AcresError(f"Article {decision.article_id} is not in the database.")
        if decision.action == "add":
            self._add(decision)
            return
        key, _, seen = decision.ticket.partition("-")
        result = self.results[decision.article_id].get(key)
        if decision.action == "undo" and not (result and result["review"]):
            return
        if result is None:
            raise AcresError("This result is no longer there: the article has been extracted or reviewed again.")
        if seen != version(result):
            if not _is_done(decision, result):
                raise AcresError("This result has changed since you opened or exported it. Look at it again first.")
        elif decision.action == "undo":
            self._undo(result)
        elif decision.action != "reject":
            self._confirm_or_edit(result, decision)
        elif result["review"] != "reject" or result["abstract_changed"]:
            self._keep(result, "reject", "reject", decision.note)

    def carry_over(self) -> None:
        """In a trial of three groups one figure stands in two comparisons, and is corrected in both."""
        for before, after in self.edits:
            others = self.results[before["article_id"]]
            for side in SIDES:
                figures = {name: after[f"{side}_{name}"] for name in FIGURES}
                if after[side] != before[side] or all(before[f"{side}_{name}"] == figures[name] for name in FIGURES):
                    continue
                for key in others:
                    other = self.rows.get(key, others[key])
                    if other.get("done", "carried over") != "carried over" or (
                        other["review"] and not other["carried_from"]
                    ):
                        continue
                    for its in SIDES:
                        if other[its] == before[side] and same_figure(before, side, other, its):
                            row = other | {f"{its}_{name}": value for name, value in figures.items()}
                            self._keep(row, "edit", "carried over", "")
                            self.rows[key] |= {"confidence": other["confidence"], "carried_from": before["result_key"]}

    def _confirm_or_edit(self, result: Row, decision: Decision) -> None:
        if changes := read_values(decision.values, result):
            row = edited(self.connection, result, changes)
            self._keep(row, "add" if result["review"] == "add" else "edit", "edit", decision.note)
            self.edits.append((result, row))
            return
        unchecked = result["review"] in (None, "reject") or result["abstract_changed"] or result["carried_from"]
        new_note = _NOTE.read(decision.note) not in (None, result.get("note"))
        if new_note or (unchecked and decision.action == "confirm"):
            action = result["review"] if result["review"] in ("edit", "add") else "confirm"
            self._keep(result, action, "confirm", decision.note)

    def _add(self, decision: Decision) -> None:
        others = self.results[decision.article_id]
        abstract = self.articles[decision.article_id]["abstract"]
        values = read_values(decision.values)
        row = added(self.connection, values, decision.sentence, abstract, list(others.values()))
        row["article_id"] = decision.article_id
        key = result_key(row)[:7] + version(row)[:6]
        if key not in others:
            self._keep(row | {"result_key": key}, "add", "add", decision.note)

    def _undo(self, result: Row) -> None:
        for key, other in self.results[result["article_id"]].items():
            if other["review"] and result["result_key"] in (key, other["carried_from"]):
                self.rows.setdefault(key, other | {"done": "undo"})

    def _keep(self, result: Row, action: str, done: str, note: str) -> None:
        article = self.articles[result["article_id"]]
        self.rows[result["result_key"]] = quoted(result, article["abstract"]) | {
            "action": action,
            "done": done,
            "note": _NOTE.read(note) or result.get("note"),
            "pmid": article["pmid"],
            "doi": article["doi"],
            "confidence": 1.0,
            "carried_from": None,
        }


def _is_done(decision: Decision, result: Row) -> bool:
    """Whether the result already holds this decision, as when a sheet is imported twice."""
    if decision.action in ("reject", "undo"):
        return result["review"] == decision.action
    # An edit that drops a percentage still has it in the sheet.
    same = all(name.endswith("_percent") and result[name] is None for name in read_values(decision.values, result))
    return same and bool(decision.values) and result["review"] not in (None, "reject")


def _store(connection: Connection, rows: list[Row]) -> None:
    columns = connection.table("corrections").columns
    kept = [row for row in rows if row["done"] != "undo"]
    names = {row[f"{part}_name"] for row in kept for part in ("outcome", *SIDES)}
    with transaction(connection):
        last_id = connection.execute("SELECT coalesce(max(correction_id), 0) FROM corrections").fetchall()[0][0]
        replaced = any_of(row["correction_id"] for row in rows if row.get("correction_id"))
        connection.execute(f"DELETE FROM corrections WHERE correction_id IN {replaced}")
        for number, row in enumerate(kept, last_id + 1):
            row["correction_id"] = row.get("correction_id") or number
        insert_rows(connection, "corrections", [{column: row.get(column) for column in columns} for row in kept])
        synonyms = synonym_rows({concept for name in names for concept in concepts_in(name)})
        insert_encoded(connection, "synonyms", [encode_rows(synonyms)], "OR IGNORE")
