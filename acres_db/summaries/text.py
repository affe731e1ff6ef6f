"""A trial's summary for the terminal."""

import textwrap

from acres_db.summaries.outline import Facts, Outline, printable

_WIDTH = 100
_LABEL_WIDTH = 15


def as_text(outline: Outline) -> str:
    blocks = [[*map(_wrapped, filter(None, [outline.title, outline.citation, outline.link]))]]
    blocks += [[warning] for warning in outline.warnings]
    blocks.append(_lines(outline.facts, ""))
    for finding in outline.findings:
        blocks.append([_wrapped(finding.heading), *_lines([*finding.facts, ("Source", f'"{finding.sentence}"')], "  ")])
    blocks += [[_wrapped(paragraph)] for paragraph in outline.closing]
    return "\n\n".join("\n".join(block) for block in blocks)


def _lines(facts: Facts, indent: str) -> list[str]:
    return [_wrapped(value, f"{indent}{label}".ljust(_LABEL_WIDTH)) for label, value in facts]


def _wrapped(text: str, margin: str = "") -> str:
    return textwrap.fill(
        printable(text), _WIDTH, initial_indent=margin, subsequent_indent=" " * len(margin), break_on_hyphens=False
    )
