"""Write an answer in each export format."""

from importlib import import_module
from typing import NamedTuple

from acres_db.answers.answer import Answer
from acres_db.errors import AcresError
from acres_db.etl.questions.exports.page import ANSWER_CSS, answer_html

__all__ = ["ANSWER_CSS", "FORMATS", "answer_html", "check_format", "render"]

_OFFICE = "application/vnd.openxmlformats-officedocument"


class Format(NamedTuple):
    label: str
    media_type: str
    module: str  # it has `write_<extension>(answer) -> bytes`, and is imported on first use


FORMATS = {
    "docx": Format("Word", f"{_OFFICE}.wordprocessingml.document", "word"),
    "xlsx": Format("Excel", f"{_OFFICE}.spreadsheetml.sheet", "sheets"),
    "csv": Format("CSV", "text/csv; charset=utf-8", "sheets"),
    "html": Format("HTML", "text/html; charset=utf-8", "page"),
    "md": Format("Markdown", "text/markdown; charset=utf-8", "markdown"),
    "json": Format("JSON", "application/json", "records"),
    "ris": Format("RIS citations", "application/x-research-info-systems", "records"),
}


def check_format(extension: str) -> None:
    if extension not in FORMATS:
        known = ", ".join(f".{name}" for name in FORMATS)
        raise AcresError(f"The file's extension picks the format, and must be one of {known}.")


def render(answer: Answer, extension: str) -> bytes:
    check_format(extension)
    content: bytes = getattr(import_module(f"{__name__}.{FORMATS[extension].module}"), f"write_{extension}")(answer)
    return content
