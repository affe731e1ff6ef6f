"""The work that is shared among processes: analyse some articles, and encode their rows for the one writer."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from acres_db.analysis import VERSION, Analysis, analyse, reports_trial
from acres_db.answers.terms import index_terms
from acres_db.article import Article
from acres_db.etl.keys import ROWS_PER_ARTICLE, title_key
from acres_db.etl.load import Prepared
from acres_db.etl.naming import concepts_in
from acres_db.etl.rows import Row, encode_rows
from acres_db.etl.stored import RECORD_COLUMNS
from acres_db.etl.trial_rows import TableRow, trial_rows
from acres_db.text.document import Document

_NOT_ANALYSED = {
    "design": "other",
    **dict.fromkeys(("cluster", "crossover", "noninferiority", "secondary_report"), False),
    "quality_reasons": (),
    "extractor_version": "failed",
}


def prepare(articles: Mapping[int, Article]) -> list[Prepared]:
    """An article that the extractors fail on is stored without results, and reported. It never stops the rest."""
    try:
        documents = [Document(article) for article in articles.values()]
        return [encode(dict(zip(articles, analyse(documents), strict=True)))]
    except Exception as error:
        if len(articles) > 1:
            return [prepared for item in articles.items() for prepared in prepare(dict([item]))]
        [(article_id, article)] = articles.items()
        rows = _Rows()
        rows.add(article_id, _record_rows(article_id, article, _NOT_ANALYSED))
        name = f"PMID {article.pmid}" if article.pmid else repr(article.title[:80])
        return [rows.encoded(failure=f"{name}: {type(error).__name__}: {error}")]


def encode(analyses: Mapping[int, Analysis]) -> Prepared:
    rows = _Rows()
    for article_id, analysis in analyses.items():
        document = analysis.document
        rows.add(article_id, _record_rows(article_id, document.article, _appraisal_columns(analysis)))
        rows.add(article_id, _sentence_rows(analysis))
        if reports_trial(document, analysis.design):
            rows.add(article_id, trial_rows(article_id, analysis))
        terms = index_terms(document)
        weights = [round(weight, 4) for weight in terms.values()]
        rows.tables["terms"].append({"article_id": article_id, "term": list(terms), "weight": weights})
    return rows.encoded()


@dataclass
class _Rows:
    tables: dict[str, list[Row]] = field(default_factory=lambda: defaultdict(list))

    def add(self, article_id: int, rows: Iterator[TableRow]) -> None:
        for table, row in rows:
            if row.get(f"{table[:-1]}_id", 0) >= (article_id + 1) * ROWS_PER_ARTICLE:
                raise ValueError(f"it has more than {ROWS_PER_ARTICLE:,} {table}")
            self.tables[table].append({"article_id": article_id, **row})

    def encoded(self, failure: str | None = None) -> Prepared:
        named = [row for table in ("conditions", "groups", "outcomes") for row in self.tables[table]]
        concepts = {name for row in named for name in (*concepts_in(row["name"]), *row.get("drug_classes", ()))}
        return Prepared({table: encode_rows(rows) for table, rows in self.tables.items()}, concepts, failure)


def _record_rows(article_id: int, article: Article, appraisal: Row) -> Iterator[TableRow]:
    sections, end = [], -1
    for section in article.sections:
        end += 1 + len(section.line)
        sections.append({"label": section.label, "start_offset": end - len(section.text), "end_offset": end})
    row = {column: getattr(article, column) for column in (*RECORD_COLUMNS, "abstract", "retracted")}
    yield "articles", row | appraisal | {"sections": sections, "study_id": article_id, "title_key": title_key(article)}
    for position, link in enumerate(article.links):
        yield "article_links", {"position": position, "kind": link.kind, "pmid": link.pmid}


def _appraisal_columns(analysis: Analysis) -> Row:
    design, appraisal = analysis.design, analysis.appraisal
    return {
        **{name: getattr(design, name) for name in ("design", "acronym", "blinding")},
        **{name: bool(getattr(design, name)) for name in ("cluster", "crossover", "noninferiority")},
        "design_basis": design.basis,
        "secondary_report": bool(design.secondary),
        "participants": appraisal.participants,
        "quality": appraisal.quality,
        "quality_reasons": appraisal.reasons,
        "sort_level": appraisal.level,
        "extractor_version": VERSION,
    }


def _sentence_rows(analysis: Analysis) -> Iterator[TableRow]:
    classified = zip(analysis.document.sentences, analysis.appraisal.sentence_classes, strict=True)
    for position, (sentence, kind) in enumerate(classified):
        row = {"position": position, "start_offset": sentence.start, "end_offset": sentence.end}
        yield "sentences", row | {"heading": sentence.heading, "sentence_class": kind}
