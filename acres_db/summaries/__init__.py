"""A trial's summary, written out for people and for programs."""

import json

from acres_db.errors import AcresError
from acres_db.summaries.outline import Summary, outline


def render(summary: Summary, output_format: str) -> str:
    if output_format == "text":
        from acres_db.summaries.text import as_text

        return as_text(outline(summary))
    if output_format == "json":
        return json.dumps(summary, ensure_ascii=False, indent=2)
    if output_format == "html":
        from acres_db.summaries.html import as_html

        return as_html(outline(summary))
    if output_format == "xml":
        from acres_db.summaries.xml import as_xml

        return as_xml(summary)
    raise AcresError(f"The format must be text, json, html or xml, not {output_format!r}.")
