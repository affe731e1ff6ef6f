"""An answer as text for the terminal."""

import textwrap
from collections.abc import Iterator

from acres_db.answers import formatting
from acres_db.answers.answer import Answer, Finding, Recommendation, Source
from acres_db.answers.forest import forest_text

SHOWN = 10  # of each list; the exports hold everything


def answer_text(answer: Answer, width: int = 100) -> str:
    def wrap(line: str) -> str:
        indent = " " * (len(line) - len(line.lstrip(" -")))
        printable = "".join(character if character.isprintable() else " " for character in line)
        return textwrap.fill(printable, width, subsequent_indent=indent, break_on_hyphens=False)

    return "\n".join(map(wrap, _lines(answer)))


def _lines(answer: Answer) -> Iterator[str]:
    yield from (f"Question {answer.question_id}: {answer.question}", formatting.read_as(answer), "", answer.bottom_line)
    for advice in answer.recommendations[:1]:
        if not answer.bottom_line.startswith(advice.statement):
            yield from ("", f"{advice.statement} Grade {advice.sor_grade}.")
        yield from _details(advice)
    others = [f"  - {a.statement} Grade {a.sor_grade}; {a.reasons[0]}." for a in answer.recommendations[1:]]
    yield from _section("Further comparisons", [[line] for line in others])
    yield from ("", formatting.counts(answer))
    if answer.excluded:
        yield f"Excluded: {'; '.join(formatting.exclusions(answer))}."
    yield from _section("Summaries", [_summary(source) for source in answer.articles])
    yield from _section("Near misses, not counted", [_summary(source) for source in answer.near_misses])
    if answer.articles:
        yield from ("", formatting.CAUTION, f"For all of it: acres export {answer.question_id} --output answer.docx")


def _details(advice: Recommendation) -> Iterator[str]:
    yield from (f"  - {reason}" for reason in advice.reasons)
    if advice.pooled:
        yield from ("", formatting.pooled_sentence(advice.pooled), *(f"  {line}" for line in forest_text(advice)))
    counted = [finding for finding in advice.findings if not finding.note and finding.basis != "design"]
    yield from _section("Findings", [[_finding(finding)] for finding in counted])
    yield from _section("Harms", [[_finding(harm)] for harm in advice.harms])


def _section(title: str, entries: list[list[str]]) -> Iterator[str]:
    if entries:
        yield from ("", title + (f" (the first {SHOWN} of {len(entries)})" if len(entries) > SHOWN else ""))
    for lines in entries[:SHOWN]:
        yield from lines


def _finding(finding: Finding) -> str:
    treated, control = formatting.risks(finding)
    groups = " versus ".join(filter(None, (finding.treatment, finding.comparator)))
    what = ", ".join(filter(None, (groups, finding.outcome, finding.timepoint)))
    figures = (treated and f"{treated} versus {control}", formatting.number_needed(finding))
    result = ", ".join(filter(None, (formatting.result(finding), *figures)))
    return f"  - {finding.label}, level {finding.level}: {what}: {result} [{formatting.certainty(finding)}]"


def _summary(source: Source) -> list[str]:
    about = f"Excluded: {source.reason}" if source.reason else formatting.describe_source(source)
    name = source.label if not source.pmid or "PMID" in source.label else f"{source.label}, PMID {source.pmid}"
    return [f"  {name}: {source.title} ({about})", *(f"    - {sentence}" for sentence in source.summary)]
