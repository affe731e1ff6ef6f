"""A trial's summary as a page that stands alone."""

from html import escape

from acres_db.summaries.outline import Facts, Finding, Outline

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1d2b33; max-width: 46rem; margin: 2rem auto; padding: 0 1rem }
h1 { font-size: 1.4rem; line-height: 1.3 } h2 { font-size: 1.1rem; margin: 0 0 .5rem } a { color: #0b5c74 }
dl { display: grid; grid-template-columns: 7.5rem 1fr; gap: .15rem 1rem } dt { color: #55646c } dd { margin: 0 }
section { border: 1px solid #dfe3e1; border-radius: 6px; padding: 1rem; margin: 1rem 0; break-inside: avoid }
section.doubtful { border: 1px dashed #8a6d1f; background: #fdf9ee }
blockquote { margin: 0; padding-left: 1rem; border-left: 3px solid #dfe3e1; color: #55646c }
.warning { background: #a8402a; color: #fff; padding: .6rem 1rem; font-weight: 600 }
"""


def as_html(outline: Outline) -> str:
    title, citation = escape(outline.title), escape(outline.citation)
    parts = [
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{title}</title>\n<style>{_STYLE}</style>\n</head>\n<body>\n<h1>{title}</h1>",
        f'<p><a href="{escape(outline.link)}">{citation}</a></p>' if outline.link else f"<p>{citation}</p>",
        *(f'<p class="warning">{escape(warning)}</p>' for warning in outline.warnings),
        _list(outline.facts),
        *map(_section, outline.findings),
        *(f"<p>{escape(paragraph)}</p>" for paragraph in outline.closing),
        "</body>\n</html>",
    ]
    return "\n".join(parts)


def _section(finding: Finding) -> str:
    opening = '<section class="doubtful">' if finding.doubtful else "<section>"
    quotation = f"<blockquote>{escape(finding.sentence)}</blockquote>"
    return f"{opening}\n<h2>{escape(finding.heading)}</h2>\n{_list(finding.facts)}\n{quotation}\n</section>"


def _list(facts: Facts) -> str:
    return "<dl>" + "".join(f"<dt>{escape(label)}</dt><dd>{escape(value)}</dd>" for label, value in facts) + "</dl>"
