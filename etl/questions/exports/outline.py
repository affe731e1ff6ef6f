"""What the document formats (.docx, .html, .md) hold, in order, as blocks that each of them draws in its own way."""

from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

from acres_db.answers import formatting
from acres_db.answers.answer import Answer, Finding, Recommendation, Source

Link = Callable[[Source], str | None]


class Run(NamedTuple):
    text: str
    style: Literal["plain", "strong", "muted", "better", "worse"] = "plain"
    url: str | None = None


Cell = Sequence[Run]  # one run a line


class Heading(NamedTuple):
    text: str
    level: int = 2


class Paragraph(NamedTuple):
    runs: Sequence[Run]
    boxed: bool = False


class Bullets(NamedTuple):
    items: Sequence[str]


class Plot(NamedTuple):
    recommendation: Recommendation


class Table(NamedTuple):
    columns: dict[str, int]  # with their widths, in percent
    rows: Sequence[tuple[Sequence[Cell], str | None]]  # each with a quotation to go beneath it


Block = Heading | Paragraph | Bullets | Plot | Table

_EVIDENCE = {
    "Study": 15,
    "Population": 11,
    "Outcome, time": 12,
    "Treatment": 12,
    "Comparator": 12,
    "ARR, NNT (95% CI)": 16,
    "Result": 11,
    "Confidence": 11,
}
_OVERVIEW = {"Intervention": 18, "Comparator": 16, "Outcome": 14, "Verdict": 13, "Grade": 6, "Evidence": 33}


def outline(answer: Answer, link: Link = lambda source: source.url) -> Iterator[Block]:
    sources = {source.article_id: source for source in answer.articles}
    shown: set[tuple[object, ...]] = set()

    def evidence(title: str, findings: Sequence[Finding]) -> Iterator[Block]:
        fresh = {finding.identity: finding for finding in findings if finding.identity not in shown}
        shown.update(fresh)
        if rows := [_evidence_row(f, sources[f.article_id], link) for f in fresh.values() if f.basis != "design"]:
            yield Heading(title, 3)
            yield Table(_EVIDENCE, rows)

    yield Paragraph([Run(answer.bottom_line, "strong")], boxed=True)
    answered = f"Answered on {answer.answered_at[:10]}."
    yield Paragraph([Run(f"{formatting.read_as(answer)} {formatting.counts(answer)} {answered}", "muted")])
    first, others = answer.recommendations[:1], answer.recommendations[1:]
    for advice in first:
        yield Heading(
            f"Why grade {advice.sor_grade}"
            + (f": {advice.intervention}" if not answer.intervention and advice.intervention else "")
        )
        yield Bullets(advice.reasons)
        yield from _pooled(advice)
    if any(finding.basis != "design" for advice in first for finding in advice.findings):
        yield Heading("Evidence table")
    for advice in first:
        yield from evidence("Studies behind the verdict", [f for f in advice.findings if not f.note])
    yield from evidence("Harms", [harm for advice in answer.recommendations for harm in advice.harms])
    if others:
        yield Heading("Further comparisons")
        yield Table(_OVERVIEW, [(_overview_row(advice), None) for advice in others])
        for advice in others:
            if advice.pooled and advice.pooled != first[0].pooled:
                yield Heading(advice.statement, 3)
                yield from _pooled(advice)
    yield from evidence("Their studies", [f for advice in others for f in advice.findings if not f.note])
    yield from evidence("Not counted", [f for advice in answer.recommendations for f in advice.findings])
    for title, listed in (("Summaries", answer.articles), ("Near misses, not counted", answer.near_misses)):
        if listed:
            yield Heading(title)
        for source in listed:
            yield from _summary(source, link)
    if answer.excluded_articles:
        yield Heading("Excluded")
        yield Bullets(formatting.exclusions(answer))
    yield Paragraph([Run(formatting.CAUTION, "muted")])


def _pooled(advice: Recommendation) -> Iterator[Block]:
    if advice.pooled:
        yield Plot(advice)
        yield Paragraph([Run(formatting.pooled_sentence(advice.pooled))])


def _overview_row(advice: Recommendation) -> list[Cell]:
    return [
        _cell(Run(advice.intervention or "", "strong")),
        _cell(Run(advice.comparator or "")),
        _cell(Run(advice.outcome or "")),
        _cell(Run(advice.verdict or "")),
        _cell(Run(advice.sor_grade, "strong")),
        _cell(
            Run(advice.reasons[0]), *(Run(reason, "muted") for reason in advice.reasons if reason.startswith("Grade"))
        ),
    ]


def _evidence_row(finding: Finding, source: Source, link: Link) -> tuple[list[Cell], str | None]:
    treated, control = formatting.risks(finding)
    size = f"{finding.participants:,} patients" if finding.participants else ""
    tone = finding.benefit if finding.benefit == "better" or finding.benefit == "worse" else "plain"
    cells = [
        _cell(
            Run(finding.label, "strong", link(source)),
            Run(f"{finding.design}, level\N{NO-BREAK SPACE}{finding.level}", "muted"),
            Run(finding.note or "", "muted"),
        ),
        _cell(Run(source.population or ""), Run(size, "muted")),
        _cell(Run(finding.outcome or ""), Run(finding.timepoint or ("time not stated" if treated else ""), "muted")),
        _cell(Run(finding.treatment or ""), Run(treated, "strong")),
        _cell(Run(finding.comparator or ""), Run(control, "strong")),
        _cell(Run(formatting.arr(finding)), Run(formatting.number_needed(finding), "strong")),
        _cell(Run(formatting.result(finding), tone), Run(finding.reported or "", "muted")),
        _cell(Run(formatting.certainty(finding))),
    ]
    return cells, finding.sentence


def _cell(*runs: Run) -> Cell:
    return [run for run in runs if run.text]


def _summary(source: Source, link: Link) -> Iterator[Block]:
    about = f"Excluded: {source.reason}." if source.reason else f"({formatting.describe_source(source)})"
    yield Paragraph([Run(source.label, "strong", link(source)), Run(formatting.citation(source)), Run(about, "muted")])
    if source.summary:
        yield Bullets(source.summary)
