"""An answer as HTML: a fragment for the site, or a whole page that needs no other file."""

from collections.abc import Callable, Iterable
from html import escape

from acres_db.answers.answer import Answer
from acres_db.answers.forest import forest_svg
from acres_db.etl.questions.exports.outline import Block, Bullets, Heading, Paragraph, Plot, Run, Table, outline

ANSWER_CSS = """
.answer { color: #1d2b33; overflow-wrap: break-word; }
.answer h2 { font-size: 1.25rem; margin: 1.8rem 0 .5rem; }
.answer h3 { font-size: 1rem; margin: 1.2rem 0 .4rem; }
.answer a { color: #0b5c74; }
.answer p { margin: .9rem 0 .3rem; }
.answer ul { margin: .3rem 0; padding-left: 1.3rem; list-style: disc; }
.answer li { list-style: disc; margin: .15rem 0; }
.answer .boxed { font-size: 1.15rem; padding: .8rem 1rem; background: #eef5f6; border-left: 4px solid #0b5c74; }
.answer .strong, .answer .better, .answer .worse { font-weight: 600; }
.answer .muted { color: #56656d; }
.answer .better { color: #17705a; }
.answer .worse { color: #a8402a; }
.answer .wide { overflow-x: auto; margin: .6rem 0; }
.answer table { border-collapse: collapse; width: 100%; min-width: 54rem; table-layout: fixed; font-size: .85rem; }
.answer th, .answer td { text-align: left; vertical-align: top; padding: .4rem .5rem; border: 0; white-space: normal; }
.answer th { background: #eef5f6; }
.answer tbody { border-bottom: 1px solid #dfe3e1; break-inside: avoid; }
.answer td.quotation { color: #56656d; font-style: italic; padding-top: 0; }
@media print { .answer table { min-width: 0; } .answer svg { max-width: 100%; height: auto; } }
"""
_PAGE_CSS = """
body { font: 16px/1.45 system-ui, sans-serif; max-width: 70rem; margin: 2rem auto; padding: 0 1rem; color: #1d2b33; }
h1 { font-size: 1.6rem; line-height: 1.25; }
@page { size: landscape; }
"""


def answer_html(answer: Answer, link: Callable[[int], str] | None = None) -> str:
    """`link` gives the address of an article from its id; by default that is PubMed's."""
    blocks = outline(answer, lambda source: link(source.article_id)) if link else outline(answer)
    return '<div class="answer">\n' + "\n".join(map(_block, blocks)) + "\n</div>"


def write_html(answer: Answer) -> bytes:
    question = escape(answer.question)
    return (
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{question}</title>\n<style>{_PAGE_CSS}{ANSWER_CSS}</style>\n</head>\n"
        f"<body>\n<h1>{question}</h1>\n{answer_html(answer)}\n</body>\n</html>\n"
    ).encode()


def _block(block: Block) -> str:
    match block:
        case Heading(text, level):
            return f"<h{level}>{escape(text)}</h{level}>"
        case Paragraph(runs, boxed):
            return ('<p class="boxed">' if boxed else "<p>") + _runs(runs, " ") + "</p>"
        case Bullets(items):
            return "<ul>" + "".join(f"<li>{escape(item)}</li>" for item in items) + "</ul>"
        case Plot(recommendation):
            return f'<div class="wide" tabindex="0">{forest_svg(recommendation)}</div>'
        case Table(columns, rows):
            head = "".join(f'<th scope="col" style="width:{width}%">{name}</th>' for name, width in columns.items())
            body = "\n".join(
                "<tbody><tr>"
                + "".join(f"<td>{_runs(cell, '<br>')}</td>" for cell in cells)
                + (f'</tr><tr><td class="quotation" colspan="{len(cells)}">“{escape(quoted)}”</td>' if quoted else "")
                + "</tr></tbody>"
                for cells, quoted in rows
            )
            return f'<div class="wide" tabindex="0"><table><thead><tr>{head}</tr></thead>\n{body}</table></div>'


def _runs(runs: Iterable[Run], separator: str) -> str:
    return separator.join(
        f'<a class="{style}" href="{escape(url)}">{escape(text)}</a>'
        if url
        else f'<span class="{style}">{escape(text)}</span>'
        for text, style, url in runs
    )
