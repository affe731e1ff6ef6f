"""Read a file of questions: one JSON object a line."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from acres_db.answers.question import parse_question
from acres_db.errors import AcresError


class Asked(NamedTuple):
    question: str
    pmids: tuple[int, ...] = ()
    exclude: tuple[int, ...] = ()


def read_questions(lines: Iterable[bytes], name: str) -> list[Asked]:
    """Every line is checked before any is answered, so that the answers always line up with the questions."""
    asked = []
    for number, line in enumerate(lines, 1):
        try:
            asked += [_read_line(line)] if line.strip() else []
        except AcresError as error:
            raise AcresError(f"{name}, line {number}: {error}") from error
    if not asked:
        raise AcresError(f"{name} holds no questions.")
    return asked


def _read_line(line: bytes) -> Asked:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise AcresError(f"This is not JSON in UTF-8 ({error}).") from error
    if not isinstance(record, dict) or not isinstance(record.get("question"), str):
        raise AcresError('Each line must be an object with a "question", such as {"question": "Do statins work?"}.')
    parse_question(record["question"])
    return Asked(record["question"], _pmids(record, "pmids"), _pmids(record, "exclude"))


def _pmids(record: dict[str, object], key: str) -> tuple[int, ...]:
    values = record.get(key) or []
    if not isinstance(values, list) or not all(str(v).strip().isdecimal() and len(str(v)) < 16 for v in values):
        raise AcresError(f'"{key}" must be a list of PMIDs, such as [10023943, 10376614].')
    return tuple(map(int, values))
