"""An answer as a Word document, on landscape A4."""

import io
from collections.abc import Sequence
from typing import Any

import docx
from docx.document import Document
from docx.enum.section import WD_ORIENT
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor
from docx.text.paragraph import Paragraph as WordParagraph

from acres_db.answers import formatting
from acres_db.answers.answer import Answer
from acres_db.answers.forest import forest_png
from acres_db.etl.questions.exports.outline import Bullets, Heading, Paragraph, Plot, Run, Table, outline
from acres_db.etl.spreadsheets import xml_text

_PAGE, _MARGIN = (297, 210), 16  # mm
_ACCENT, _TINT, _RULE = "0B5C74", "EEF5F6", "B8C2C5"
_COLOURS = {"muted": "56656D", "better": "17705A", "worse": "A8402A"}


def write_docx(answer: Answer) -> bytes:
    document = _blank(answer)
    document.add_heading(xml_text(answer.question), 1)
    # Looking a style up by name scans them all, which adds seconds to a long table.
    bullet, in_table = (document.styles[name].style_id for name in ("List Bullet", "No Spacing"))
    for block in outline(answer):
        match block:
            case Heading(text, level):
                document.add_heading(xml_text(text), level)
            case Paragraph(runs, boxed):
                paragraph = document.add_paragraph()
                if boxed:
                    paragraph._p.get_or_add_pPr().append(_element("shd", val="clear", fill=_TINT))
                paragraph.paragraph_format.keep_with_next = len(runs) > 1
                _add_runs(paragraph, runs, " ", 13 if boxed else None)
            case Bullets(items):
                for item in items:
                    document.add_paragraph(xml_text(item))._p.style = bullet
            case Plot(advice):
                picture = document.add_picture(io.BytesIO(forest_png(advice) or b""), width=Mm(200))
                picture._inline.docPr.set("descr", "Forest plot")
                document.paragraphs[-1].paragraph_format.keep_with_next = True
            case Table():
                _add_table(document, block, in_table)
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def _blank(answer: Answer) -> Document:
    document = docx.Document()
    properties = document.core_properties
    properties.title, properties.author, properties.comments = xml_text(answer.question)[:255], "acres-db", ""
    section = document.sections[0]
    section.orientation = WD_ORIENT.LANDSCAPE
    section.page_width, section.page_height = map(Mm, _PAGE)
    section.left_margin = section.right_margin = section.top_margin = section.bottom_margin = Mm(_MARGIN)
    section.footer_distance = Mm(_MARGIN / 2)
    footer = section.footer.paragraphs[0]
    _add_runs(footer, [Run(f"{formatting.counts(answer)} Machine-extracted by acres-db. Page ", "muted")], "", 8)
    footer._p.append(_element("fldSimple", instr="PAGE"))
    for name, size in (
        ("Normal", 10),
        ("No Spacing", 8.5),
        ("Footer", 8),
        ("Heading 1", 17),
        ("Heading 2", 13),
        ("Heading 3", 11),
    ):
        style: Any = document.styles[name]
        style.font.name, style.font.size = "Calibri", Pt(size)
        if name.startswith("Heading"):
            style.font.color.rgb = RGBColor.from_string(_ACCENT)
            style.paragraph_format.space_before, style.paragraph_format.space_after = Pt(8), Pt(4)
        elif name == "No Spacing":
            style.paragraph_format.space_before = style.paragraph_format.space_after = Pt(2)
        elif name == "Normal":
            style.paragraph_format.space_after, style.paragraph_format.line_spacing = Pt(4), 1.0
    return document


def _add_table(document: Document, block: Table, style: str) -> None:
    table = document.add_table(0, len(block.columns))
    table.autofit = False
    for column, share in zip(table.columns, block.columns.values(), strict=True):
        column.width = Mm((_PAGE[0] - 2 * _MARGIN) * share / 100)
    header = [[Run(name, "strong")] for name in block.columns]
    for cells, quoted in [(header, None), *block.rows]:
        row = table.add_row()
        row._tr.get_or_add_trPr().append(_element("cantSplit"))
        if cells is header:
            row._tr.get_or_add_trPr().append(_element("tblHeader"))
        for cell, runs in zip(row.cells, cells, strict=True):
            rule = _element("tcBorders")
            rule.append(_element("top", val="single", sz="4", color=_RULE))
            cell._tc.get_or_add_tcPr().append(rule)
            if cells is header:
                cell._tc.get_or_add_tcPr().append(_element("shd", val="clear", fill=_TINT))
            paragraph = cell.paragraphs[0]
            paragraph._p.style = style
            paragraph.paragraph_format.keep_with_next = bool(quoted) or cells is header
            _add_runs(paragraph, runs, "\n")
        if quoted:
            whole, *rest = table.add_row().cells
            for cell in rest:
                cell._tc.getparent().remove(cell._tc)
            whole._tc.grid_span, whole.width = len(cells), Mm(_PAGE[0] - 2 * _MARGIN)
            whole.paragraphs[0]._p.style = style
            _add_runs(whole.paragraphs[0], [Run(f"“{quoted}”", "muted")], "")


def _add_runs(paragraph: WordParagraph, runs: Sequence[Run], separator: str, size: int | None = None) -> None:
    for number, (text, style, url) in enumerate(runs):
        if number:
            paragraph.add_run(separator)
        run = paragraph.add_run(xml_text(text))
        if style in ("strong", "better", "worse"):
            run.bold = True
        if size:
            run.font.size = Pt(size)
        if colour := _ACCENT if url else _COLOURS.get(style):
            run.font.color.rgb = RGBColor.from_string(colour)
        if url:
            link = _element("hyperlink")
            link.set(qn("r:id"), paragraph.part.relate_to(url, RELATIONSHIP_TYPE.HYPERLINK, is_external=True))
            link.append(run._r)
            paragraph._p.append(link)


def _element(tag: str, **attributes: str) -> Any:
    return OxmlElement(f"w:{tag}", {qn(f"w:{name}"): value for name, value in attributes.items()})
