"""The evidence table as CSV, and as an Excel workbook with the bottom line in front."""

import csv
import io

from openpyxl import Workbook
from openpyxl.drawing.image import Image
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

from acres_db.answers import formatting
from acres_db.answers.answer import Answer
from acres_db.answers.forest import WIDTH, forest_png
from acres_db.etl.questions.exports.records import evidence_table, recommendations_table
from acres_db.etl.rows import Table
from acres_db.etl.spreadsheets import append_row, csv_cell

_WIDTHS = {
    **dict.fromkeys(("sentence", "summary", "reasons", "title"), 80),
    **dict.fromkeys(("citation", "pooled", "link", "reason"), 44),
    **dict.fromkeys(("study", "design", "population", "outcome", "treatment", "comparator", "intervention"), 22),
    **dict.fromkeys(("reported", "nnt_interval", "note", "verdict", "pmids"), 22),
}
_USUAL_WIDTH = 13
_PERCENTAGES = ("treatment_risk", "comparator_risk", "arr", "arr_low", "arr_high")
_CAPITALS = {"pmid": "PMID", "pmids": "PMIDs", "arr": "ARR", "nnt": "NNT", "nnh": "NNH", "sor": "SORT"}
_WRAPPED = Alignment(wrap_text=True, horizontal="left", vertical="top")


def write_csv(answer: Answer) -> bytes:
    table, file = evidence_table(answer), io.StringIO()
    csv.writer(file).writerows([table.columns, *(map(csv_cell, row) for row in table.rows)])
    return file.getvalue().encode("utf-8-sig")  # Excel needs the mark to read UTF-8


def write_xlsx(answer: Answer) -> bytes:
    book = Workbook()
    _write_front(book.worksheets[0], answer)
    excluded = [(s.label, s.pmid, s.title, s.reason, s.url) for s in answer.excluded_articles]
    _write_table(book.create_sheet("Evidence"), evidence_table(answer))
    _write_table(book.create_sheet("Recommendations"), recommendations_table(answer))
    _write_table(book.create_sheet("Excluded"), Table(("study", "pmid", "title", "reason", "link"), excluded))
    for sheet in book:
        sheet.page_setup.orientation = "landscape"
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def _write_front(sheet: Worksheet, answer: Answer) -> None:
    sheet.title, sheet.sheet_view.showGridLines, sheet.column_dimensions["A"].width = "Answer", False, 120
    first = answer.recommendations[0] if answer.recommendations else None
    lines = [answer.question, answer.bottom_line, *(f"• {reason}" for reason in (first.reasons if first else ()))]
    lines += [formatting.pooled_sentence(first.pooled)] if first and first.pooled else []
    lines += ["", formatting.read_as(answer), f"{formatting.counts(answer)} Answered on {answer.answered_at[:10]}."]
    for line in (*lines, formatting.CAUTION):
        append_row(sheet, [line])
    for (cell,) in sheet.rows:
        cell.alignment = _WRAPPED
    sheet["A1"].font, sheet["A2"].font = (
        Font("Calibri", sz=16, bold=True, color="0B5C74"),
        Font("Calibri", sz=13, bold=True),
    )
    if first and (png := forest_png(first)):
        image = Image(io.BytesIO(png))
        image.width, image.height = WIDTH, image.height * WIDTH // image.width
        sheet.add_image(image, f"A{sheet.max_row + 2}")


def _write_table(sheet: Worksheet, table: Table) -> None:
    headings = (" ".join(_CAPITALS.get(word, word) for word in name.split("_")) for name in table.columns)
    append_row(sheet, (heading[0].upper() + heading[1:] for heading in headings))
    for row in table.rows:
        append_row(sheet, ("\n".join(map(str, value)) if isinstance(value, list) else value for value in row))
    for number, (name, (heading, *cells)) in enumerate(zip(table.columns, sheet.columns, strict=True), 1):
        sheet.column_dimensions[get_column_letter(number)].width = _WIDTHS.get(name, _USUAL_WIDTH)
        heading.font, heading.fill, heading.alignment = (
            Font("Calibri", bold=True),
            PatternFill("solid", fgColor="EEF5F6"),
            _WRAPPED,
        )
        for cell in cells:
            cell.alignment = _WRAPPED
            if name in (*_PERCENTAGES, "confidence"):
                cell.number_format = "0.00" if name == "confidence" else "0.0%"
            elif name == "link" and cell.value:
                cell.hyperlink = cell.value
    sheet.row_dimensions[1].height = 32  # two lines
    sheet.freeze_panes, sheet.auto_filter.ref = "B2", sheet.dimensions
