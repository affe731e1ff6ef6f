"""An answer as plain data: the evidence table's rows, JSON, and RIS."""

import json
from collections.abc import Iterator

from acres_db.answers import formatting
from acres_db.answers.answer import Answer, Finding, Recommendation, Source
from acres_db.etl.questions.store import columns_of
from acres_db.etl.rows import Row, Table

_OF_FINDING = (
    *("outcome", "timepoint", "treatment", "comparator"),
    *(f"{group}_{figure}" for group in ("treatment", "comparator") for figure in ("events", "total", "risk")),
    *("arr", "arr_low", "arr_high", "nnt", "nnh", "nnt_interval", "interval_approximate", "reported"),
    *("direction", "benefit", "basis", "confidence", "note", "sentence"),
)
_EVIDENCE_COLUMNS = (
    "study",
    "pmid",
    "design",
    "level",
    "population",
    "participants",
    *_OF_FINDING,
    "summary",
    "citation",
    "link",
)
_RIS_TAGS = {
    "TI": "title",
    "JO": "journal",
    "PY": "year",
    "VL": "volume",
    "IS": "issue",
    "DO": "doi",
    "AN": "pmid",
    "UR": "url",
}


def evidence_table(answer: Answer) -> Table:
    """One row for each study and outcome, and one for each included article that gave no finding."""
    findings: dict[int, dict[object, Finding | None]] = {source.article_id: {} for source in answer.articles}
    for advice in answer.recommendations:
        for finding in (*advice.findings, *advice.harms):
            findings[finding.article_id].setdefault(finding.identity, finding)
    rows = [
        (
            *(
                source.label,
                source.pmid,
                source.design,
                (finding or source).level,
                source.population,
                source.participants,
            ),
            *(getattr(finding, name, None) for name in _OF_FINDING),
            *(" ".join(source.summary), formatting.citation(source), source.url),
        )
        for source in answer.articles
        for finding in [*findings[source.article_id].values()] or [None]
    ]
    return Table(_EVIDENCE_COLUMNS, rows)


def recommendations_table(answer: Answer) -> Table:
    names = ("intervention", "comparator", "outcome", "direction", "verdict", "sor_grade")
    rows = [
        (
            *(getattr(advice, name) for name in names),
            list(advice.reasons),
            formatting.pooled_sentence(advice.pooled) if advice.pooled else None,
            advice.pmids,
        )
        for advice in answer.recommendations
    ]
    return Table((*names, "reasons", "pooled", "pmids"), rows)


def answer_record(answer: Answer) -> Row:
    """What `acres ask --format json` prints."""
    return columns_of(answer) | {
        "found": answer.found,
        "included": answer.included,
        "excluded": answer.excluded,
        "recommendations": [_recommendation_record(advice) for advice in answer.recommendations],
        "articles": [
            columns_of(source) | {"included": source.reason is None, "summary": list(source.summary)}
            for source in (*answer.articles, *answer.near_misses)
        ],
        "excluded_articles": [
            {"pmid": source.pmid, "title": source.title, "reason": source.reason} for source in answer.excluded_articles
        ],
    }


def _recommendation_record(advice: Recommendation) -> Row:
    return columns_of(advice) | {
        "reasons": list(advice.reasons),
        "pmids": advice.pmids,
        "pooled": advice.pooled and columns_of(advice.pooled),
        "findings": [columns_of(finding) for finding in advice.findings],
        "harms": [columns_of(harm) for harm in advice.harms],
    }


def write_json(answer: Answer) -> bytes:
    record = answer_record(answer) | {"evidence_table": evidence_table(answer).dicts()}
    return json.dumps(record, ensure_ascii=False, indent=2).encode()


def write_ris(answer: Answer) -> bytes:
    """The included articles. A value is kept to one line, so that no text can start a tag of its own."""
    lines = []
    for source in answer.articles:
        lines += [f"{tag}  - {' '.join(str(value).split())}" for tag, value in _ris_fields(source) if value]
        lines += ["ER  - ", ""]
    return "\r\n".join(lines).encode()


def _ris_fields(source: Source) -> Iterator[tuple[str, object]]:
    yield "TY", "JOUR"
    for author in source.authors.split("; ") if source.authors else ():
        surname, _, initials = author.rpartition(" ")
        is_medline_form = surname and "," not in author and initials.isupper() and len(initials) <= 3
        yield "AU", f"{surname}, {'.'.join(initials)}." if is_medline_form else author
    yield from ((tag, getattr(source, name)) for tag, name in _RIS_TAGS.items())
    yield from zip(("SP", "EP"), (source.pages or "").split("-", 1), strict=False)
    yield "DB", source.pmid and "PubMed"
    yield "N1", f"{formatting.describe_source(source)}. {' '.join(source.summary)}"
