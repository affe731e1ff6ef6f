"""An answer as Markdown. The forest plot is drawn in characters, so the file stands alone."""

import re
from collections.abc import Iterable

from acres_db.answers.answer import Answer
from acres_db.answers.forest import forest_text
from acres_db.etl.questions.exports.outline import Block, Bullets, Heading, Paragraph, Plot, Run, Table, outline

_MARKUP = re.compile(r"[\\`*_\[\]|~$#]|^[-+=]|(?<=^\d)[.)](?= )")


def write_md(answer: Answer) -> bytes:
    return ("\n\n".join(map(_block, [Heading(answer.question, 1), *outline(answer)])) + "\n").encode()


def _block(block: Block) -> str:
    match block:
        case Heading(text, level):
            return f"{'#' * level} {_escape(text)}"
        case Paragraph(runs, boxed):
            return "> " * boxed + _runs(runs, " ")
        case Bullets(items):
            return "\n".join(f"- {_escape(item)}" for item in items)
        case Plot(recommendation):
            return "\n".join(["```", *(line.replace("`", "'") for line in forest_text(recommendation)), "```"])
        case Table(columns, rows):
            quotes = any(quoted for _, quoted in rows)
            names = [*columns, *["Sentence"] * quotes]
            body = [
                [*(_runs(cell, "<br>") for cell in cells), *[_escape(quoted or "")] * quotes] for cells, quoted in rows
            ]
            return "\n".join(f"| {' | '.join(line)} |" for line in (names, ["---"] * len(names), *body))


def _runs(runs: Iterable[Run], separator: str) -> str:
    return separator.join(
        f"[{_escape(text)}]({url})" if url else f"**{_escape(text)}**" if style == "strong" else _escape(text)
        for text, style, url in runs
    )


def _escape(text: str) -> str:
    text = _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
